// Gives logged commands their keys.
#pragma once

#include "instruments/opencl_timer/command_log.hpp"

#include <clgauge/measurements_map.hpp>

namespace clgauge::detail {

/// Returns a text such as "GWS[640,480] LWS[16,16]".
std::string shape_text(const Shape& shape);

/// Returns the measurements of `opencl_timer`.
MeasurementsMap duration_keys(const CommandLog& log);

/// Returns the measurements of `opencl_timestamps`.
MeasurementsMap stamp_keys(const CommandLog& log);

} // namespace clgauge::detail
