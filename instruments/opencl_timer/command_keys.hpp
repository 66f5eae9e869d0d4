// Gives logged commands their keys.
#pragma once

#include "instruments/opencl_timer/command_log.hpp"

#include <clgauge/measurements_map.hpp>

namespace clgauge::detail {

/// For `opencl_timer`.
/// Such as "GWS[640,480] LWS[16,16]".
std::string shape_text(const Shape& shape);

MeasurementsMap duration_keys(const CommandLog& log);

/// For `opencl_timestamps`.
MeasurementsMap stamp_keys(const CommandLog& log);

} // namespace clgauge::detail
