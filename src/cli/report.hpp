// Implements `clgauge report` and `clgauge merge`, which write stored results anew.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Both return the exit code, and throw `Error`.
int report_stored(const Options& options);
int merge_stored(const Options& options);

} // namespace clgauge::detail
