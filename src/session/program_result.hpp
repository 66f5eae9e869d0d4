// Makes the result of a whole program, for a `Session` and `clgauge run` alike.
#pragma once

#include "measure/instrument_catalog.hpp"
#include "measure/recording.hpp"

namespace clgauge::detail {

/// Returns the bits of `wants` that the instruments need.
std::uint32_t wanted_by(const std::vector<InstrumentChoice>& instruments);

/// Adds what every whole program's result holds, whatever its instruments are.
void describe_program(TestResult& result, const Activity& activity);

/// Feeds what a process did to the instruments, as if they had been inside it. Those that cannot be fed are left out.
TestResult replay(const Recording& recording, const std::vector<InstrumentChoice>& instruments);

} // namespace clgauge::detail
