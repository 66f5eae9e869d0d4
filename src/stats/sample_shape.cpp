// Compares the thirds of a series, and looks for a gap in its sorted times.
#include "stats/sample_shape.hpp"

#include <cmath>

namespace clgauge::detail {
namespace {

Reals third_of(const Reals& times, std::size_t which) {
    const auto edge = [&](std::size_t part) {
        return times.begin() + static_cast<std::ptrdiff_t>(times.size() * part / 3);
    };
    return {edge(which), edge(which + 1)};
}

double interquartile_range(const Reals& times) {
    return quantile_of(times, 0.75) - quantile_of(times, 0.25);
}

} // namespace

std::optional<double> relative_half_width(const Samples& samples) {
    const std::optional<Interval> interval = samples.median_interval();
    if (!interval) {
        return std::nullopt;
    }
    const auto median = samples.median().as<double>();
    const double reach = std::max(median - interval->low, interval->high - median);
    return reach == 0 ? 0 : median != 0 ? std::optional{reach / std::fabs(median)} : std::nullopt;
}

bool has_settled(const Reals& times, double tolerance) {
    if (times.size() < min_to_settle) {
        return false;
    }
    const Reals before = third_of(times, 1);
    const Reals last = third_of(times, 2);
    const double change = std::fabs(median_of(last) - median_of(before));
    const double allowed = tolerance * median_of(last);
    // A slow slide moves little between two short stretches, but it moves every time the same way.
    const bool slides = change > allowed / 4 && rank_sum_test(before, last) < 0.05;
    return !slides && change <= std::max(allowed, interquartile_range(last));
}

std::optional<double> drift_of(const Reals& times) {
    if (times.size() < 18) {
        return std::nullopt;
    }
    const Reals early = third_of(times, 0);
    const Reals late = third_of(times, 2);
    const double first = median_of(early);
    const double middle = median_of(third_of(times, 1));
    const double last = median_of(late);
    const bool drifts = first > 0 && (middle - first) * (last - middle) >= 0 && rank_sum_test(early, late) < 0.005;
    return drifts ? std::optional{last / first - 1} : std::nullopt;
}

double early_share_of_drift(const Reals& times) {
    const double first = median_of(third_of(times, 0));
    return (median_of(third_of(times, 1)) - first) / (median_of(third_of(times, 2)) - first);
}

std::optional<TwoModes> two_modes_of(Reals times) {
    const std::size_t least = std::max<std::size_t>(times.size() / 5, 6);
    if (times.size() < 3 * least) {
        return std::nullopt;
    }
    std::sort(times.begin(), times.end());
    // The split goes where the samples are sparsest. `reach` keeps a few strays between the groups from hiding that.
    const std::size_t reach = times.size() / 50;
    const auto gap_at = [&](std::size_t split) { return times[split + reach] - times[split - 1 - reach]; };
    std::size_t best = least;
    for (std::size_t split = least; split <= times.size() - least; ++split) {
        best = gap_at(split) > gap_at(best) ? split : best;
    }
    const Reals low(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(best));
    const Reals high(times.begin() + static_cast<std::ptrdiff_t>(best), times.end());
    if (gap_at(best) <= 1.5 * (interquartile_range(low) + interquartile_range(high))) {
        return std::nullopt;
    }
    return TwoModes{median_of(low), median_of(high),
                    static_cast<double>(high.size()) / static_cast<double>(times.size())};
}

} // namespace clgauge::detail
