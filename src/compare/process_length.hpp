// Chooses how long each process of `clgauge ab` measures a case.
#pragma once

#include "os/steady_time.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

/// Many short processes beat few long ones, until starting them is most of the cost. But a short process may never meet
/// a slow call that comes seldom. So the first pair is long, and the others stay long while they show such calls.
class ProcessLength {
public:
    /// Makes the next pair long. The more cases there are, the shorter that is.
    void begin_long(std::size_t cases);
    bool is_long() const { return long_pairs_left_ != 0; }

    Nanoseconds max_time() const;
    std::uint64_t min_iterations() const { return is_long() ? 20 : 6; }

    /// Takes how long a process spent on a case besides measuring it.
    void learn_cost(Nanoseconds starting) { starting_ = starting; }
    /// Takes the results of a pair of long processes. Slow calls count if they add more than `threshold`.
    void learn_shape(const TestResult& before, const TestResult& after, double threshold);
    /// A case that always runs in the same process as another must give that one the length that it needs.
    void make_room_for(const ProcessLength& other) {
        long_pairs_left_ = std::max(long_pairs_left_, other.long_pairs_left_);
    }

private:
    Nanoseconds starting_{};
    Nanoseconds long_time_{};
    unsigned long_pairs_left_ = 0;
};

} // namespace clgauge::detail
