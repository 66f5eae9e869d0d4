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

} // namespace clgauge::detail
