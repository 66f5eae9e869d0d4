// What a series of times looks like. Pure functions.
#pragma once

#include "stats/rank_tests.hpp"

#include <clgauge/detail/samples.hpp>

namespace clgauge::detail {

/// How far the median's 95% interval reaches, as a share of the median. Empty if that is not known.
std::optional<double> relative_reach(const Samples& samples);

/// Whether the last third is like the one before it. Never with under `least_to_settle` times.
bool has_settled(const Reals& times, double tolerance);
constexpr std::size_t least_to_settle = 12;

/// By what share the last third differs from the first, if that is no chance and the middle lies between them.
std::optional<double> drift_of(const Reals& times);

struct TwoModes {
    double low = 0;
    double high = 0;
    double high_share = 0;
};

/// Set if the times fall into two groups with a gap between them.
std::optional<TwoModes> two_modes_of(Reals times);

} // namespace clgauge::detail
