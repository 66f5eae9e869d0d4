// Finds how many calls of a short host body make a sample that a clock can time.
#pragma once

#include "os/steady_time.hpp"

#include <clgauge/detail/function_ref.hpp>

namespace clgauge::detail {

struct Batch {
    std::uint64_t calls = 1; ///< It is a power of two.
    bool is_empty = false;   ///< The body takes about as long as an empty loop.
};

/// Returns the ns that one reading of the steady clock takes.
double clock_cost();

/// Returns whether the clock and the wait for the queues could add half a percent to a body that takes `ns`.
bool needs_batch(double ns);

/// Calls the body in ever larger batches, until one is long enough to time.
Batch find_batch(FunctionRef body, Nanoseconds max_time);

} // namespace clgauge::detail
