#include "tune/points.hpp"

#include "os/strings.hpp"
#include "results/text.hpp"
#include "tune/search/search.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace clgauge::detail {
namespace {

/// Text that spells a number counts as that number, since a value for a build option is often given as text.
std::optional<double> number_meant_by(const Value& value) {
    const std::optional<std::string> text = value.as<std::string>();
    const std::optional<double> number = text ? parse_exactly<double>(*text) : value.as<double>();
    return number && std::isfinite(*number) ? number : std::nullopt;
}

/// Holds the distance and the index of each value of an axis, the nearest first.
using ValuesByDistance = std::vector<std::pair<double, std::uint32_t>>;

ValuesByDistance values_by_distance(const Axis& axis, const Parameters& values, std::uint32_t fallback) {
    const auto named =
        std::find_if(values.begin(), values.end(), [&](const auto& each) { return each.first == axis.name; });
    const std::optional<std::uint32_t> listed = index_on(axis, values);
    const std::uint32_t favourite = listed.value_or(fallback);
    const bool is_unlisted_number = !listed && named != values.end() && number_meant_by(named->second);
    const std::optional<double> wanted = number_meant_by(is_unlisted_number ? named->second : axis.values[favourite]);
    const bool goes_by_ratio =
        wanted > 0.0 && std::all_of(axis.values.begin(), axis.values.end(),
                                    [](const Value& value) { return number_meant_by(value).value_or(1) > 0; });
    ValuesByDistance distances;
    for (std::uint32_t index = 0; index < axis.values.size(); ++index) {
        const std::optional<double> number = number_meant_by(axis.values[index]);
        double distance = index == favourite ? 0 : 1;
        if (wanted && number) {
            distance = goes_by_ratio ? std::fabs(std::log2(*number) - std::log2(*wanted))
                                     : std::log2(1 + std::fabs(*number - *wanted));
        } else if (is_unlisted_number) {
            distance += 1e6; // Any number is nearer to a number than a word is.
        }
        distances.emplace_back(distance, index);
    }
    std::sort(distances.begin(), distances.end());
    return distances;
}

} // namespace

Parameters values_at(const Space& space, const Coordinates& point) {
    Parameters values;
    for (std::size_t axis = 0; axis < point.size(); ++axis) {
        values.emplace_back(space.axes[axis].name, space.axes[axis].values[point[axis]]);
    }
    return values;
}

bool is_stored_as(const Value& value, const Value& stored) {
    return valid_utf8(value_text(as_float_if_exact(value))) == valid_utf8(value_text(as_float_if_exact(stored)));
}

std::optional<std::uint32_t> index_on(const Axis& axis, const Parameters& values) {
    const auto named =
        std::find_if(values.begin(), values.end(), [&](const auto& each) { return each.first == axis.name; });
    if (named == values.end()) {
        return std::nullopt;
    }
    std::optional<std::uint32_t> found;
    for (std::uint32_t index = 0; index < axis.values.size(); ++index) {
        if (axis.values[index] == named->second || (!found && is_stored_as(axis.values[index], named->second))) {
            found = index;
        }
    }
    return found;
}

std::optional<Coordinates> coordinates_of(const Space& space, const Parameters& values) {
    Coordinates point;
    for (const Axis& axis : space.axes) {
        const std::optional<std::uint32_t> index = index_on(axis, values);
        if (!index) {
            return std::nullopt;
        }
        point.push_back(*index);
    }
    return values.size() == point.size() && space.allows(point) ? std::optional{point} : std::nullopt;
}

Coordinates nearest_point(const Space& space, const Parameters& values, const Coordinates& fallback) {
    std::vector<ValuesByDistance> axes;
    axes.reserve(space.axes.size());
    for (std::size_t axis = 0; axis < space.axes.size(); ++axis) {
        axes.push_back(values_by_distance(space.axes[axis], values, fallback[axis]));
    }
    const auto point_at = [&](Coordinates places) {
        for (std::size_t axis = 0; axis < places.size(); ++axis) {
            places[axis] = axes[axis][places[axis]].second;
        }
        return places;
    };
    // Points are visited in order of distance. Each is known by its places in `axes`, and is reached in one way only.
    constexpr int most_visits = 50'000;
    std::set<std::pair<double, Coordinates>> waiting{{0.0, Coordinates(axes.size())}};
    for (int visit = 0; visit < most_visits && !waiting.empty(); ++visit) {
        const auto [distance, places] = *waiting.begin();
        waiting.erase(waiting.begin());
        if (space.allows(point_at(places))) {
            return point_at(places);
        }
        for (std::size_t axis = 0; axis < axes.size() && (axis == 0 || places[axis - 1] == 0); ++axis) {
            if (Coordinates next = places; ++next[axis] < axes[axis].size()) {
                waiting.emplace(distance + axes[axis][next[axis]].first - axes[axis][places[axis]].first, next);
            }
        }
    }
    return allowed_near(space, point_at(Coordinates(axes.size()))).value_or(fallback);
}

} // namespace clgauge::detail
