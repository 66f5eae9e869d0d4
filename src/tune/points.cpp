#include "tune/points.hpp"

#include "results/text.hpp"

namespace clgauge::detail {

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

} // namespace clgauge::detail
