// Gives each program's builds their keys.
#pragma once

#include "record/activity.hpp"

#include <clgauge/measurements_map.hpp>

namespace clgauge::detail {

/// Adds `[building] {program N}` for each program. It adds nothing unless the activity's programs have been numbered.
void add_build_keys(const Activity& activity, MeasurementsMap& map);

} // namespace clgauge::detail
