// Tests and intervals that assume nothing of a distribution. Pure functions; every p-value is two-sided.
#pragma once

#include <clgauge/statistics.hpp>

namespace clgauge::detail {

using Reals = std::vector<double>;

/// Both need a value. They may hold infinities.
double median_of(Reals values);
double quantile_of(Reals values, double share);

/// That differences are as often above 0 as below. Those of 0 are left out.
double sign_test(const Reals& differences);

/// Of the median, by order statistics. Empty if there are too few values.
std::optional<Interval> median_interval(Reals values, double alpha);

/// Mann and Whitney's. Exact, ties included, for up to `exact_limit` values in all; normal with corrections past that.
double rank_sum_test(const Reals& a, const Reals& b);
constexpr std::size_t exact_limit = 50;

/// The least p-value that so many values can give.
double least_rank_sum_p(std::size_t a, std::size_t b);

/// Hodges and Lehmann's, from the differences between each of `a` values and each of `b`.
std::optional<Interval> shift_interval(Reals differences, std::size_t a, std::size_t b, double alpha);

/// Holm's correction for making all these tests.
Reals holm(const Reals& p_values);

} // namespace clgauge::detail
