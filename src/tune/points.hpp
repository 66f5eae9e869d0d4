// Converts between the coordinates of a point and its named values.
#pragma once

#include "results/search_record.hpp"
#include "tune/space.hpp"

namespace clgauge::detail {

/// Compares by text, since a file does not tell 2 from 2.0, and may have only a float's digits of a double.
bool is_stored_as(const Value& value, const Value& stored);

Parameters values_at(const Space& space, const Coordinates& point);

std::optional<std::uint32_t> index_on(const Axis& axis, const Parameters& values);
/// Returns nothing unless the values are those of an allowed point.
std::optional<Coordinates> coordinates_of(const Space& space, const Parameters& values);

/// Returns the allowed point that is nearest to the values: by ratio where they are numbers over 0, and else by
/// difference. A tunable that they lack, or whose text is not on its axis, stays as near as it can to `fallback`.
Coordinates nearest_point(const Space& space, const Parameters& values, const Coordinates& fallback);

} // namespace clgauge::detail
