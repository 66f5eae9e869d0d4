// Summary statistics, as pure functions of samples.
#pragma once

#include <clgauge/detail/lazy.hpp>
#include <clgauge/detail/math.hpp>
#include <clgauge/error.hpp>
#include <clgauge/number.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace clgauge {

struct Interval {
    double low = 0;
    double high = 0;
};

namespace detail {

inline void require_samples(std::uint64_t count, std::uint64_t least) {
    if (count < least) {
        throw Error{"this statistic needs at least " + std::to_string(least) + " sample(s), and there are " +
                    std::to_string(count)};
    }
}

/// Returns the index, from 0, of the smallest sample that `share` of all samples do not exceed.
inline std::uint64_t nearest_rank(std::uint64_t count, double share) {
    if (!(share >= 0 && share <= 1)) {
        throw Error{"a quantile's share must lie between 0 and 1"};
    }
    // 0.07 * 100 is a hair over 7 in binary, which must not move the rank.
    const double rank = math::ceil(share * static_cast<double>(count) * (1 - 1e-14));
    return std::max<std::uint64_t>(static_cast<std::uint64_t>(rank), 1) - 1;
}

CLGAUGE_DETAIL_LAZY
long double select(std::vector<Number>& samples, std::uint64_t rank) {
    const auto nth = samples.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(samples.begin(), nth, samples.end());
    return *nth;
}

/// Returns the rank, from 0 at either end, of two samples that miss the true median with a chance of at most `alpha`,
/// whatever their distribution. There is none if the samples are too few.
CLGAUGE_DETAIL_LAZY
std::optional<std::uint64_t> median_rank(std::uint64_t count, double alpha) {
    // These are the binomial's weights, from its middle down to where they no longer count.
    std::vector<double> weights{1};
    double total = count % 2 == 0 ? 1 : 2;
    for (std::uint64_t below = count / 2; below > 0 && weights.back() > 1e-25; --below) {
        weights.push_back(weights.back() * static_cast<double>(below) / static_cast<double>(count - below + 1));
        total += 2 * weights.back();
    }
    std::optional<std::uint64_t> rank;
    for (double tail = weights.back(); 2 * tail <= alpha * total && weights.size() > 1; tail += weights.back()) {
        weights.pop_back();
        rank = count / 2 - weights.size();
    }
    return rank;
}

} // namespace detail

namespace statistics {

/// It goes by the nearest rank, so the answer is always one of the samples.
CLGAUGE_DETAIL_LAZY
Number quantile(std::vector<Number> samples, double share) {
    detail::require_samples(samples.size(), 1);
    return detail::select(samples, detail::nearest_rank(samples.size(), share));
}

CLGAUGE_DETAIL_LAZY
Number median(std::vector<Number> samples) {
    detail::require_samples(samples.size(), 1);
    const long double low = detail::select(samples, (samples.size() - 1) / 2);
    return low + (detail::select(samples, samples.size() / 2) - low) / 2;
}

inline double mean(const std::vector<Number>& samples) {
    detail::require_samples(samples.size(), 1);
    long double sum = 0;
    for (const Number sample : samples) {
        sum += sample;
    }
    return static_cast<double>(sum / samples.size());
}

/// Returns the sample standard deviation, which divides by n - 1.
inline double stddev(const std::vector<Number>& samples) {
    detail::require_samples(samples.size(), 2);
    long double sum = 0;
    long double squares = 0;
    for (const Number sample : samples) {
        const long double offset = sample - samples.front(); // keeps the digits of large, close samples
        sum += offset;
        squares += offset * offset;
    }
    const long double count = samples.size();
    return static_cast<double>(detail::math::sqrt(std::max(0.0L, squares - sum * sum / count) / (count - 1)));
}

} // namespace statistics
} // namespace clgauge
