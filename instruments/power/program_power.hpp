// The energy of a whole program, which is not repeated for it as a case's body is.
#pragma once

#include "instruments/replay.hpp"

namespace clgauge::detail {

/// Throws `Unavailable` if no rail can be read.
std::unique_ptr<MachineWatcher> watch_power(const Settings& settings);

} // namespace clgauge::detail
