// Uses rank tests for the typical run, and a test of the sum for all runs together.
#include "compare/estimate.hpp"

#include <cmath>

namespace clgauge::detail {
namespace {

double log_ratio(double before, double after) {
    return before == after ? 0 : std::log(after) - std::log(before);
}

Estimate estimate_typical_run(const KeyEvidence& key, Statistic statistic, const Criteria& criteria) {
    Reals before;
    Reals shifts;
    for (const auto& [run, summary] : key.runs[old_side]) {
        if (summary.is_partial) {
            continue;
        }
        before.push_back(key.value_of(summary, statistic));
        const auto& others = key.runs[new_side];
        const auto [first, last] =
            criteria.is_paired ? others.equal_range(run) : std::pair{others.begin(), others.end()};
        for (auto after = first; after != last; ++after) {
            shifts.push_back(log_ratio(before.back(), key.value_of(after->second, statistic)));
        }
    }
    Estimate estimate{statistic};
    if (shifts.empty()) {
        return estimate;
    }
    estimate.shift = median_of(shifts);
    estimate.differs = std::any_of(shifts.begin(), shifts.end(), [](double shift) { return shift != 0; });
    if (criteria.is_paired) {
        estimate.p = sign_test(shifts);
        estimate.least_p = least_p_of(shifts.size(), shifts.size(), criteria);
        estimate.interval = median_interval(shifts, significance_level / criteria.looks);
    } else {
        const Reals after = key.run_values(new_side, statistic);
        estimate.p = rank_sum_test(before, after);
        estimate.least_p = least_p_of(before.size(), after.size(), criteria);
        estimate.interval = shift_interval(shifts, before.size(), after.size(), significance_level);
    }
    return estimate;
}

/// Runs that were not made in pairs are paired by their number, which is as good as any other way.
Estimate estimate_all_runs(const KeyEvidence& key, const Criteria& criteria) {
    Reals differences;
    double before = 0;
    double after = 0;
    for (const auto& [run, summary] : key.runs[old_side]) {
        if (const auto other = key.runs[new_side].find(run); other != key.runs[new_side].end() && !summary.is_partial) {
            differences.push_back(other->second.mean - summary.mean);
            before += summary.mean;
            after += other->second.mean;
        }
    }
    Estimate estimate{Statistic::overall, log_ratio(before, after), {}, sign_flip_test(differences)};
    if (before > 0) {
        const Interval added = sum_interval(differences, significance_level / criteria.looks);
        estimate.interval = {log_ratio(before, std::max(before + added.low, 0.0)),
                             log_ratio(before, before + added.high)};
    }
    return estimate;
}

} // namespace

double least_p_of(std::size_t old_runs, std::size_t new_runs, const Criteria& criteria) {
    return criteria.is_paired ? std::ldexp(2, -static_cast<int>(std::min(old_runs, new_runs)))
                              : min_rank_sum_p(old_runs, new_runs);
}

Estimate estimate_change(const KeyEvidence& key, Statistic statistic, const Criteria& criteria) {
    return statistic == Statistic::overall ? estimate_all_runs(key, criteria)
                                           : estimate_typical_run(key, statistic, criteria);
}

bool ends_worse(const KeyEvidence& key, double share) {
    constexpr std::ptrdiff_t last_runs = 3;
    const Reals values = key.run_values(new_side, Statistic::mean);
    const std::array typical{key.value_of(old_side, Statistic::mean), key.value_of(new_side, Statistic::mean)};
    const auto is_worse = [&](double value) {
        return std::all_of(typical.begin(), typical.end(), [&](double usual) {
            return (key.more_is_better ? log_ratio(value, usual) : log_ratio(usual, value)) > std::log1p(share);
        });
    };
    return values.end() - values.begin() > last_runs && std::all_of(values.end() - last_runs, values.end(), is_worse);
}

} // namespace clgauge::detail
