// Implements `clgauge rails`, which lists the power rails with a reading of each.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Throws `Error`.
void list_rails(const Options& options);

} // namespace clgauge::detail
