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

std::optional<std::uint32_t> index_on(const Axis& axis, const Parameters& values) {
    const auto named =
        std::find_if(values.begin(), values.end(), [&](const auto& each) { return each.first == axis.name; });
    if (named == values.end()) {
        return std::nullopt;
    }
    // By their text, since a file does not tell 2 from 2.0, or a float from a double.
    const std::string wanted = valid_utf8(value_text(named->second));
    for (std::uint32_t index = 0; index < axis.values.size(); ++index) {
        if (valid_utf8(value_text(axis.values[index])) == wanted) {
            return index;
        }
    }
    return std::nullopt;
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
