// Gives logged commands their keys.
#pragma once

#include "command_log.hpp"

#include <clgauge/measurements_map.hpp>

namespace clgauge::detail {

/// For `opencl_timer`.
MeasurementsMap duration_keys(const CommandLog& log);

/// For `opencl_timestamps`.
MeasurementsMap stamp_keys(const CommandLog& log);

} // namespace clgauge::detail
