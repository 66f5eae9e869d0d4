// Measures the energy of a whole program, which cannot be repeated as a case's body is.
#pragma once

#include "instruments/replay.hpp"

namespace clgauge::detail {

/// Throws `Unavailable` if no rail can be read.
std::unique_ptr<MachineWatcher> watch_power(const Settings& settings);

} // namespace clgauge::detail
