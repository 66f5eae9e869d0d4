// Computes exact distributions of ranks for small samples, and normal approximations for large ones.
#include "stats/rank_tests.hpp"

#include <cmath>
#include <numeric>

namespace clgauge::detail {
namespace {

double at_rank(Reals& values, std::size_t rank) {
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(values.begin(), nth, values.end());
    return *nth;
}

Interval between_ranks(Reals& values, std::size_t rank) {
    return {at_rank(values, rank), at_rank(values, values.size() - 1 - rank)};
}

/// Returns the probability of each sum, when `drawn` of the ranks are drawn at random.
Reals sum_distribution(const std::vector<std::size_t>& ranks, std::size_t drawn) {
    const std::size_t most = std::accumulate(ranks.begin(), ranks.end(), std::size_t{0});
    std::vector<Reals> ways(drawn + 1, Reals(most + 1));
    ways[0][0] = 1;
    for (const std::size_t rank : ranks) {
        for (std::size_t count = drawn; count > 0; --count) {
            for (std::size_t sum = rank; sum <= most; ++sum) {
                ways[count][sum] += ways[count - 1][sum - rank];
            }
        }
    }
    const double all = std::accumulate(ways[drawn].begin(), ways[drawn].end(), 0.0);
    for (double& chance : ways[drawn]) {
        chance /= all;
    }
    return ways[drawn];
}

/// Returns the p-value of a statistic that is `distance` from its mean, with a correction for continuity.
double normal_p(double distance, double variance) {
    return variance > 0 ? std::min(1.0, std::erfc((distance - 0.5) / std::sqrt(2 * variance))) : 1;
}

} // namespace

double median_of(Reals values) {
    const double low = at_rank(values, (values.size() - 1) / 2);
    const double high = at_rank(values, values.size() / 2);
    return low == -high ? 0 : low / 2 + high / 2;
}

double quantile_of(Reals values, double share) {
    return at_rank(values, nearest_rank(values.size(), share));
}

double sign_test(const Reals& differences) {
    const auto above = std::count_if(differences.begin(), differences.end(), [](double value) { return value > 0; });
    const auto below = std::count_if(differences.begin(), differences.end(), [](double value) { return value < 0; });
    const auto count = static_cast<double>(above + below);
    double log_chance = -count * std::log(2);
    double tail = 0;
    for (std::ptrdiff_t fewer = 0; fewer <= std::min(above, below); ++fewer) {
        tail += std::exp(log_chance);
        log_chance += std::log((count - static_cast<double>(fewer)) / static_cast<double>(fewer + 1));
    }
    return std::min(1.0, 2 * tail);
}

double sign_flip_test(const Reals& differences) {
    const double sum = std::accumulate(differences.begin(), differences.end(), 0.0);
    const double squares = std::inner_product(differences.begin(), differences.end(), differences.begin(), 0.0);
    return squares > 0 ? std::min(1.0, 2 * std::exp(-sum * sum / (2 * squares))) : 1;
}

Interval sum_interval(const Reals& differences, double alpha) {
    const double sum = std::accumulate(differences.begin(), differences.end(), 0.0);
    double squares = 0;
    for (const double difference : differences) {
        squares += std::pow(difference - sum / static_cast<double>(differences.size()), 2);
    }
    const double reach = std::sqrt(2 * squares * std::log(2 / alpha));
    return {sum - reach, sum + reach};
}

std::optional<Interval> median_interval(Reals values, double alpha) {
    const std::optional<std::uint64_t> rank = median_rank(values.size(), alpha);
    return rank ? std::optional{between_ranks(values, *rank)} : std::nullopt;
}

double rank_sum_test(const Reals& a, const Reals& b) {
    Reals all = a;
    all.insert(all.end(), b.begin(), b.end());
    std::sort(all.begin(), all.end());
    // Ranks are doubled, so that the mean rank of ties is a whole number.
    const auto rank_of = [&](double value) {
        const auto [first, last] = std::equal_range(all.begin(), all.end(), value);
        return static_cast<std::size_t>((first - all.begin()) + (last - all.begin()) + 1);
    };
    std::size_t sum = 0;
    for (const double value : a) {
        sum += rank_of(value);
    }
    std::vector<std::size_t> ranks(all.size());
    std::transform(all.begin(), all.end(), ranks.begin(), rank_of);
    if (all.size() <= exact_limit) {
        const Reals chances = sum_distribution(ranks, a.size());
        const auto seen = chances.begin() + static_cast<std::ptrdiff_t>(sum);
        return std::min(
            {1.0, 2 * std::accumulate(chances.begin(), seen + 1, 0.0), 2 * std::accumulate(seen, chances.end(), 0.0)});
    }
    const auto count = static_cast<double>(all.size());
    double squares = 0;
    for (const std::size_t rank : ranks) {
        squares += std::pow((static_cast<double>(rank) - count - 1) / 2, 2);
    }
    return normal_p(std::fabs(static_cast<double>(sum) - static_cast<double>(a.size()) * (count + 1)) / 2,
                    squares * static_cast<double>(a.size() * b.size()) / (count * (count - 1)));
}

double min_rank_sum_p(std::size_t a, std::size_t b) {
    double p = 2;
    for (std::size_t drawn = 1; drawn <= a; ++drawn) {
        p *= static_cast<double>(drawn) / static_cast<double>(b + drawn);
    }
    return std::min(p, 1.0);
}

std::optional<Interval> shift_interval(Reals differences, std::size_t a, std::size_t b, double alpha) {
    Reals chances;
    if (a + b <= exact_limit) {
        std::vector<std::size_t> ranks(a + b);
        std::iota(ranks.begin(), ranks.end(), 0);
        chances = sum_distribution(ranks, a);
    }
    const auto pairs = static_cast<double>(a * b);
    std::size_t outside = 0;
    for (double p = 0; 2 * outside < a * b; ++outside) {
        p = chances.empty()
                ? normal_p(pairs / 2 - static_cast<double>(outside), pairs * static_cast<double>(a + b + 1) / 12)
                : p + 2 * chances[a * (a - 1) / 2 + outside];
        if (p > alpha) {
            break;
        }
    }
    return outside > 0 ? std::optional{between_ranks(differences, outside - 1)} : std::nullopt;
}

Reals holm(const Reals& p_values) {
    std::vector<std::size_t> order(p_values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return p_values[a] < p_values[b]; });
    Reals corrected(p_values.size());
    double least = 0;
    for (std::size_t place = 0; place < order.size(); ++place) {
        least = std::clamp(p_values[order[place]] * static_cast<double>(order.size() - place), least, 1.0);
        corrected[order[place]] = least;
    }
    return corrected;
}

} // namespace clgauge::detail
