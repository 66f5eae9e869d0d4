#include "diagnose/advice/gain.hpp"

#include "stats/rank_tests.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgauge::detail {
namespace {

/// Returns the ns from the first call to that one.
double time_of_call(const Progress& progress, double call) {
    if (progress.times.empty()) {
        return 0;
    }
    const auto at = [&](std::size_t i) {
        return static_cast<double>(i < progress.times.size() ? progress.times[i] : progress.end_of_work) -
               static_cast<double>(progress.times.front());
    };
    const double place =
        std::clamp((call - 1) / static_cast<double>(progress.stride), 0.0, static_cast<double>(progress.times.size()));
    const auto before = static_cast<std::size_t>(place);
    return at(before) + (place - static_cast<double>(before)) * (at(before + 1) - at(before));
}

/// Returns the two-sided 95% point of Student's t.
double student_t(std::size_t freedom) {
    constexpr std::array first{12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31};
    return freedom <= first.size() ? first[freedom - 1] : 1.96 + 2.7 / static_cast<double>(freedom);
}

struct SideOfGain {
    double ns = 0;
    double squares = 0; ///< This is the sum of the squared distances of the runs' totals from their mean.
};

/// Each part of the run counts with its median, so that a stall in one run does not.
SideOfGain side_of_gain(const std::vector<Progress>& runs, double from, double to) {
    constexpr int parts = 8;
    SideOfGain side;
    Reals totals(runs.size());
    for (int part = 0; part < parts; ++part) {
        Reals times;
        for (const Progress& run : runs) {
            times.push_back(time_between_calls(run, from + (to - from) * part / parts,
                                               part + 1 < parts ? from + (to - from) * (part + 1) / parts : HUGE_VAL));
        }
        std::transform(totals.begin(), totals.end(), times.begin(), totals.begin(), std::plus<>{});
        side.ns += median_of(times);
    }
    const double mean = std::accumulate(totals.begin(), totals.end(), 0.0) / static_cast<double>(totals.size());
    for (const double total : totals) {
        side.squares += (total - mean) * (total - mean);
    }
    return side;
}

} // namespace

double time_between_calls(const Progress& progress, double from, double to) {
    return time_of_call(progress, to) - time_of_call(progress, from);
}

std::optional<Gain> gain_of(const std::vector<Progress>& plain, const std::vector<Progress>& changed) {
    if (plain.size() < 2 || changed.size() < 2) {
        return std::nullopt;
    }
    const auto calls = static_cast<double>(plain.front().calls);
    const auto differs = [&](const Progress& run) {
        return std::abs(static_cast<double>(run.calls) - calls) > calls / 100;
    };
    if (std::any_of(plain.begin(), plain.end(), differs) || std::any_of(changed.begin(), changed.end(), differs)) {
        return std::nullopt;
    }
    // Up to the first call that was served, the sides differ only by chance.
    const auto from = static_cast<double>(changed.front().first_served);
    const SideOfGain before = side_of_gain(plain, from, calls);
    const SideOfGain after = side_of_gain(changed, from, calls);
    const std::size_t freedom = plain.size() + changed.size() - 2;
    const double variance = (before.squares + after.squares) / static_cast<double>(freedom) *
                            (1 / static_cast<double>(plain.size()) + 1 / static_cast<double>(changed.size()));
    return Gain{before.ns - after.ns, student_t(freedom) * std::sqrt(variance)};
}

} // namespace clgauge::detail
