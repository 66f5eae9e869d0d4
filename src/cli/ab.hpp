// `clgauge ab`
#pragma once

#include "framework/options.hpp"

namespace clgauge::detail {

/// Returns the exit code. Throws `Error`.
int run_ab(const Options& options);

} // namespace clgauge::detail
