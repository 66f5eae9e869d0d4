// `clgauge run`
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the program's exit code, or dies by the signal that it died by. Throws `Error` before it starts.
int run_program(const Options& options);

} // namespace clgauge::detail
