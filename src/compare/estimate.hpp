// Estimates how one key changed between the sides, and tests whether chance explains it.
#pragma once

#include "compare/evidence.hpp"

namespace clgauge::detail {

/// This is the chance of a false alarm that a comparison allows.
inline constexpr double significance_level = 0.05;

struct Criteria {
    double threshold = 0.05;
    bool is_paired = false;
    unsigned looks = 1; ///< The growing evidence is judged so often, and the looks share the chance of a false alarm.
};

struct Estimate {
    Statistic statistic = Statistic::median;
    double shift = 0;                      ///< It is the logarithm of the ratio, and may be infinite.
    std::optional<Interval> interval = {}; ///< It is the interval of the shift.
    double p = 1;                          ///< It is not corrected for other tests.
    double least_p = 1;                    ///< No outcome of so many runs has a smaller p-value.
    bool differs = false;                  ///< It is false if the key is equal in all runs.
};

/// Returns the smallest p-value that so many runs can give.
double least_p_of(std::size_t old_runs, std::size_t new_runs, const Criteria& criteria);

/// Old runs whose total is partial are left out.
Estimate estimate_change(const KeyEvidence& key, Statistic statistic, const Criteria& criteria);

/// Returns whether each of the last few new runs is worse, by more than `share`, than both sides' typical runs. Files
/// come in the order of their names, which in a --results-dir is that of their dates.
bool ends_worse(const KeyEvidence& key, double share);

} // namespace clgauge::detail
