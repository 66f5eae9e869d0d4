// Implements `clgauge run`, which measures an unchanged program from outside.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the program's exit code, or dies by the signal that killed it. Throws `Error` if it cannot be started.
int run_program(const Options& options);

} // namespace clgauge::detail
