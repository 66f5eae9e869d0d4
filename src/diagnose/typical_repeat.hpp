// Picks one repeat of a loop, and lists what the device and the host did in it.
#pragma once

#include "diagnose/repetitions.hpp"
#include "record/steps.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

/// Returns the repeat that lasted closest to the loop's period, among those in which every command was timed. Its start
/// counts from the steady time `origin`. It has the host's calls only if `steps` is not null and holds them all.
std::optional<TypicalRepeat> typical_repeat(const History& history, const Repetition& repetition, const Loop& loop,
                                            std::uint64_t origin, const Steps* steps);

} // namespace clgauge::detail
