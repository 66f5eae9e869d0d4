// Runs a program a few times, and says what to change in it: `clgauge advise`.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the exit code of the first run, as `clgauge run` would. Throws `Error`.
int advise_on_program(const Options& options);

} // namespace clgauge::detail
