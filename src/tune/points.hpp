// Points of a space as named values, and back.
#pragma once

#include "results/search_record.hpp"
#include "tune/space.hpp"

namespace clgauge::detail {

Parameters values_at(const Space& space, const Coordinates& point);

std::optional<std::uint32_t> index_on(const Axis& axis, const Parameters& values);
/// Empty unless the values are those of an allowed point.
std::optional<Coordinates> coordinates_of(const Space& space, const Parameters& values);

} // namespace clgauge::detail
