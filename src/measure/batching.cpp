#include "measure/batching.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

/// Returns the shortest of a few tries, since an interruption only ever adds time.
double time_of(FunctionRef body, std::uint64_t calls, int tries) {
    std::uint64_t least = UINT64_MAX;
    for (; tries > 0; --tries) {
        const std::uint64_t start = steady_ns();
        body(calls);
        least = std::min(least, steady_ns() - start);
    }
    return static_cast<double>(least);
}

double least_sample() {
    return std::max(20'000.0, 500 * clock_cost());
}

} // namespace

double clock_cost() {
    static const double cost = time_of([] { steady_ns(); }, 100, 3) / 100;
    return cost;
}

bool needs_batch(double ns) {
    return ns < least_sample();
}

Batch find_batch(FunctionRef body, Nanoseconds max_time) {
    constexpr std::uint64_t trial_calls = 4096;
    const double wanted = std::max(least_sample(), std::min(80'000.0, static_cast<double>(max_time.count()) / 100));
    Batch batch;
    for (double ns = time_of(body, 1, 2); ns < (batch.calls == 1 ? least_sample() : wanted);) {
        if (batch.calls == trial_calls && ns < 2.2 * time_of(body.emptied(), trial_calls, 2)) {
            batch.is_empty = true;
            break;
        }
        batch.calls *= 8 * ns < wanted && batch.calls * 4 != 2 * trial_calls ? 4 : 2;
        ns = time_of(body, batch.calls, 2);
    }
    return batch;
}

} // namespace clgauge::detail
