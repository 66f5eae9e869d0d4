#include "tune/replay/space_parts.hpp"

#include "tune/replay/spreadsheet.hpp"

#include <clgauge/error.hpp>

#include <algorithm>
#include <fmt/format.h>
#include <memory>
#include <tuple>

namespace clgauge::detail {
namespace {

/// Sorts numbers by size, and before all other values.
bool comes_before(const Value& left, const Value& right) {
    const auto key = [](const Value& value) {
        const std::optional<double> number = value.as<double>();
        return std::tuple<bool, double, const Value::Variant&>{!number, number.value_or(0), value.variant()};
    };
    return key(left) < key(right);
}

} // namespace

Axis sorted_axis(const std::string& name, const std::vector<Value>& values, std::vector<std::uint32_t>& rows) {
    std::multimap<Value, std::size_t, decltype(&comes_before)> sorted{comes_before};
    for (const Value& value : values) {
        sorted.emplace(value, sorted.size());
    }
    Axis axis{name, {}};
    std::vector<std::uint32_t> coordinates(sorted.size());
    for (const auto& [value, index] : sorted) {
        if (axis.values.empty() || axis.values.back() != value) {
            axis.values.push_back(value);
        }
        coordinates[index] = static_cast<std::uint32_t>(axis.values.size() - 1);
    }
    for (std::uint32_t& row : rows) {
        row = coordinates[row];
    }
    return axis;
}

void list_points(RecordedSpace& recorded) {
    for (const auto& entry : recorded.values) {
        recorded.space.listed.push_back(entry.first);
    }
    // The list is shared, so that it holds in a copy of the space that outlives this one.
    const auto listed = std::make_shared<const std::vector<Coordinates>>(recorded.space.listed);
    recorded.space.allows = [listed](const Coordinates& point) {
        return std::binary_search(listed->begin(), listed->end(), point);
    };
}

std::vector<std::string> names_of_axes(const Space& space) {
    std::vector<std::string> names;
    names.reserve(space.axes.size());
    for (const Axis& axis : space.axes) {
        names.push_back(axis.name);
    }
    return names;
}

std::string names_text(const std::vector<std::string>& names, std::size_t most) {
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
        text.append(i == 0 ? "" : i + 1 == names.size() ? " and " : ", ").append(cell_text(names[i]));
    }
    return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

std::string several_searches_text(const std::string& one, const std::string& other) {
    return fmt::format("it holds the searches of several tests, such as {} and {}, and a replay takes one. Tune one "
                       "test into a file of its own, or delete the trials of the others.",
                       cell_text(one), cell_text(other));
}

void refuse_recording(const std::string& path, const std::string& cause) {
    throw Error{fmt::format("cannot read '{}': {}", path, cause)};
}

} // namespace clgauge::detail
