// Implements `clgauge tune`, which searches a command's arguments or a recorded space.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

int tune_command(const Options& options);

} // namespace clgauge::detail
