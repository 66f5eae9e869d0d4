#include "tune/drawbacks.hpp"

#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "stats/rank_tests.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace clgauge::detail {
namespace {

/// Stalls count once they cost this much more than the usual call.
constexpr double stall_factor = 1.2;

double average_of(const Reals& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Leaves out the greatest value, and one more for each 16. There must be at least two.
double average_without_hiccups(Reals values) {
    std::sort(values.begin(), values.end());
    values.resize(values.size() - 1 - values.size() / 16);
    return average_of(values);
}

Reals figures_of(const std::vector<Trial>& trials, std::optional<double> Trial::*figure) {
    Reals figures;
    for (const Trial& trial : trials) {
        if (const std::optional<double>& value = trial.*figure) {
            figures.push_back(*value);
        }
    }
    return figures;
}

/// Five trials a side can show it, if they do not overlap.
bool is_shown_greater(const Reals& values, const Reals& limits) {
    constexpr double alpha = 0.015;
    return !values.empty() && !limits.empty() && median_of(values) > median_of(limits) &&
           rank_sum_test(values, limits) <= alpha;
}

std::string worse_mean_text(const RivalTrials& trials, double challenger, double baseline) {
    return fmt::format("its slow calls make its mean {}, where that of {} is {}",
                       objective_text(challenger, trials.unit), trials.baseline_name,
                       objective_text(baseline, trials.unit));
}

} // namespace

bool has_recurring_stalls(const std::vector<double>& samples) {
    return samples.size() > 1 && average_without_hiccups(samples) > stall_factor * median_of(samples);
}

std::optional<std::string> worse_mean_in(const RivalTrials& trials) {
    const Reals challenger = figures_of(trials.challenger, &Trial::mean);
    const Reals baseline = figures_of(trials.baseline, &Trial::mean);
    if (!is_shown_greater(challenger, baseline)) {
        return std::nullopt;
    }
    return worse_mean_text(trials, median_of(challenger), median_of(baseline));
}

std::optional<std::string> worse_wall_time_in(const RivalTrials& trials) {
    constexpr double tolerated_factor = 1.05;
    constexpr double tolerated_ns = 10'000; // Waking a thread varies by about this much.
    const Reals challenger = figures_of(trials.challenger, &Trial::mean_wall_ns);
    const Reals baseline = figures_of(trials.baseline, &Trial::mean_wall_ns);
    Reals limits = baseline;
    for (double& limit : limits) {
        limit = limit * tolerated_factor + tolerated_ns;
    }
    if (!is_shown_greater(challenger, limits)) {
        return std::nullopt;
    }
    return fmt::format("its wall time is {}, where that of {} is {}. To go by the kernels alone, add "
                       "--objective=kernel.",
                       amount_text(median_of(challenger)), trials.baseline_name, amount_text(median_of(baseline)));
}

std::optional<std::string> costly_losses_in(const RivalTrials& trials) {
    const Reals challenger = figures_of(trials.challenger, &Trial::value);
    const Reals baseline = figures_of(trials.baseline, &Trial::value);
    if (challenger.size() < 2 || baseline.empty() || trials.challenger.front().more_is_better ||
        average_without_hiccups(challenger) <= stall_factor * average_of(baseline)) {
        return std::nullopt;
    }
    return worse_mean_text(trials, average_of(challenger), average_of(baseline));
}

} // namespace clgauge::detail
