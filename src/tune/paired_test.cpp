#include "tune/paired_test.hpp"

#include <algorithm>
#include <array>

namespace clgauge::detail {
namespace {

struct PlannedLook {
    std::size_t pairs;
    std::size_t wins_to_win;
    std::size_t wins_to_go_on; ///< A challenger with fewer has so little chance that the test ends.
};

/// At the first look, the gain must also be larger than its scatter.
constexpr std::array<PlannedLook, 5> planned_looks{{{6, 6, 3}, {8, 8, 5}, {16, 14, 10}, {30, 23, 19}, {50, 35, 35}}};
constexpr std::size_t pairs_despite_time = 16;

/// From 8 pairs on, `wins_to_win` are the fewest that keep 1 out of an interval with this chance of a miss.
constexpr double alpha_of_a_planned_look = 0.008;

} // namespace

std::size_t PairedTest::wins() const {
    return static_cast<std::size_t>(
        std::count_if(ratios_.begin(), ratios_.end(), [](double ratio) { return ratio > 1; }));
}

bool PairedTest::challenger_wins() const {
    if (pairs() == planned_looks.front().pairs) {
        const auto [least, most] = std::minmax_element(ratios_.begin(), ratios_.end());
        return *least > *most / *least; // The right side is at least 1, so every pair was a win.
    }
    return std::any_of(planned_looks.begin(), planned_looks.end(),
                       [&](const PlannedLook& look) { return look.pairs == pairs() && wins() >= look.wins_to_win; });
}

bool PairedTest::is_over(bool out_of_time) const {
    if (pairs() < planned_looks.front().pairs) {
        return false;
    }
    const std::size_t losses = pairs() - wins();
    const auto is_out_of_reach = [&](const PlannedLook& look) {
        return look.pairs >= pairs() && losses > look.pairs - look.wins_to_go_on;
    };
    return challenger_wins() || std::any_of(planned_looks.begin(), planned_looks.end(), is_out_of_reach) ||
           (out_of_time && pairs() >= pairs_despite_time);
}

Interval PairedTest::interval() const {
    const auto [least, most] = std::minmax_element(ratios_.begin(), ratios_.end());
    // The whole range of six pairs holds the median 97 times in 100.
    return median_interval(ratios_, alpha_of_a_planned_look).value_or(Interval{*least, *most});
}

} // namespace clgauge::detail
