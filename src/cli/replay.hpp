// Feeds what a process did to the instruments, as if they had been inside it.
#pragma once

#include "cli/observer.hpp"
#include "framework/instrument_catalog.hpp"

namespace clgauge::detail {

/// The bits of `wants` that the instruments need.
std::uint32_t wanted_by(const std::vector<InstrumentChoice>& instruments);

/// A test of one iteration, from `recording.start` to `recording.end`.
TestResult replay(const Recording& recording, std::optional<Nanoseconds> cpu_time,
                  const std::vector<InstrumentChoice>& instruments);

} // namespace clgauge::detail
