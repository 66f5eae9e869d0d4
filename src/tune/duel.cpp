#include "tune/duel.hpp"

#include <algorithm>
#include <array>

namespace clgauge::detail {
namespace {

struct DuelLook {
    std::size_t pairs;
    std::size_t wins_to_go_on; ///< A challenger with fewer has so little chance that the duel ends.
};

/// The challenger wins at these looks with 8, 14, 23 and 35 of the pairs.
constexpr std::array<DuelLook, 4> duel_looks{{{8, 4}, {16, 10}, {30, 19}, {50, 0}}};
constexpr double alpha_of_a_duel_look = 0.008;

} // namespace

bool Duel::is_over(bool out_of_time) const {
    const auto wins =
        static_cast<std::size_t>(std::count_if(ratios_.begin(), ratios_.end(), [](double ratio) { return ratio > 1; }));
    for (const DuelLook& look : duel_looks) {
        if (look.pairs == pairs()) {
            return challenger_wins() || wins < look.wins_to_go_on || &look == &duel_looks.back() ||
                   (out_of_time && &look != &duel_looks.front());
        }
    }
    return false;
}

Interval Duel::interval() const {
    return median_interval(ratios_, alpha_of_a_duel_look).value();
}

} // namespace clgauge::detail
