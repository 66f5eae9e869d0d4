// Finds whether a series of times has settled, drifts or has two modes. All functions are pure.
#pragma once

#include "stats/rank_tests.hpp"

#include <clgauge/detail/samples.hpp>

namespace clgauge::detail {

/// Returns how far the median's 95% interval reaches, as a share of the median, if that is known.
std::optional<double> relative_half_width(const Samples& samples);

/// Returns whether the last third is like the one before it. That takes at least `min_to_settle` times.
bool has_settled(const Reals& times, double tolerance);
constexpr std::size_t min_to_settle = 12;

/// Returns the relative change from the first third to the last, if it is significant and the middle lies between.
std::optional<double> drift_of(const Reals& times);
/// Returns the share of a drift that lies between the first third and the middle one.
double early_share_of_drift(const Reals& times);

struct TwoModes {
    double low = 0;
    double high = 0;
    double high_share = 0;
};

/// Returns the modes if the times fall into two groups with a gap between them.
std::optional<TwoModes> two_modes_of(Reals times);

} // namespace clgauge::detail
