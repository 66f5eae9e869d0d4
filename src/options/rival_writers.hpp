// Keeps several processes that were told to write one file from replacing each other's results.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Claims each output, or else gives it a name beside the one that was asked for, and warns of that.
void avoid_rival_writers(Options& options);

} // namespace clgauge::detail
