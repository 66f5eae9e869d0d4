// Decides from pairs of trials whether a challenger is faster than the baseline. It runs nothing.
#pragma once

#include "stats/rank_tests.hpp"

namespace clgauge::detail {

/// This is a sign test with five planned looks. If the two points are alike, and a coin decides which goes first in
/// each pair, the challenger wins about 1 test in 100, whatever the noise is like.
class PairedTest {
public:
    /// A lower cost is better, and both must be over 0.
    void add_pair(double baseline_cost, double challenger_cost) { ratios_.push_back(baseline_cost / challenger_cost); }

    /// Returns whether to run no further pair. A test that is `out_of_time` ends from 16 pairs on.
    bool is_over(bool out_of_time) const;

    std::size_t pairs() const { return ratios_.size(); }

    // These three may be asked once the test is over.

    /// Returns how many times faster the challenger was in the median pair.
    double ratio() const { return median_of(ratios_); }
    /// The interval holds the true ratio at least 95 times in 100, at whichever look the test ended.
    Interval interval() const;
    bool challenger_wins() const;

private:
    std::size_t wins() const;

    Reals ratios_;
};

} // namespace clgauge::detail
