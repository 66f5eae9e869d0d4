// Provides tests and intervals that assume no distribution. All are pure functions, and every p-value is two-sided.
#pragma once

#include <clgauge/statistics.hpp>

namespace clgauge::detail {

using Reals = std::vector<double>;

/// For both of these, `values` must not be empty. It may hold infinities.
double median_of(Reals values);
double quantile_of(Reals values, double share);

/// Tests whether the differences are as often above 0 as below. Those of 0 are left out.
double sign_test(const Reals& differences);

/// Tests whether the differences add up to more than chance explains, if each is as likely to have had the other sign.
/// It gives Hoeffding's bound on the p-value, so a few large differences count and a single one does not.
double sign_flip_test(const Reals& differences);
/// Returns an interval for the sum of the differences, which is as wide as that bound asks.
Interval sum_interval(const Reals& differences, double alpha);

/// Returns the median's confidence interval from order statistics, or nothing if there are too few values.
std::optional<Interval> median_interval(Reals values, double alpha);

/// Runs the Mann-Whitney test. It is exact, ties included, for up to `exact_limit` values, and normal past that.
double rank_sum_test(const Reals& a, const Reals& b);
constexpr std::size_t exact_limit = 50;

/// Returns the smallest p-value that samples of these sizes can give.
double min_rank_sum_p(std::size_t a, std::size_t b);

/// Returns the Hodges-Lehmann interval, from the differences between each of `a` values and each of `b` values.
std::optional<Interval> shift_interval(Reals differences, std::size_t a, std::size_t b, double alpha);

/// Applies Holm's correction for multiple tests.
Reals holm(const Reals& p_values);

} // namespace clgauge::detail
