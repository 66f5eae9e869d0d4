// Finds the part of a program that repeats. It reads no clock and calls no driver.
#pragma once

#include "record/history.hpp"
#include "record/steps.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

/// Fewer repeats than this make no loop.
constexpr std::uint64_t least_repeats = 5;

/// Returns the loop that takes the longest, with its times counted from the steady time `origin`. With
/// `steps`, its typical repeat has the host's calls too.
std::optional<Loop> find_loop(const History& history, std::uint64_t origin, const Steps* steps = nullptr);

/// Returns the share of one repeat in which the device runs nothing, if that is known.
std::optional<double> idle_share(const Loop& loop);
bool is_mostly_idle(const Loop& loop);

} // namespace clgauge::detail
