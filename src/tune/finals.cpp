#include "tune/finals.hpp"

#include "tune/duel.hpp"
#include "tune/search/random.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

class Finals {
public:
    Finals(const FinalsSetup& setup, SearchRecord& record) : setup_(setup), record_(record), coin_(setup.seed) {
        untuned_ = setup.untuned ? &enter(*setup.untuned) : nullptr;
        preset_ = setup.preset && setup.preset != setup.untuned ? &enter(*setup.preset) : nullptr;
    }

    void run() {
        const Finalist* winner = nullptr;
        while (winner == nullptr) {
            while (needs_more_finalists()) {
                call_next_finalists();
            }
            Finalist* const leader = ranking().front();
            if (!is_in(leader)) {
                break;
            }
            winner = winner_from(leader);
        }
        for (const Finalist* finalist : ranking()) {
            record_.finalists.insert(finalist == winner ? record_.finalists.begin() : record_.finalists.end(),
                                     finalist->trial);
        }
        record_.best = winner != nullptr ? std::optional{winner->trial} : std::nullopt;
        if (untuned_ != nullptr) {
            record_.untuned = untuned_->trial;
        }
    }

private:
    struct Finalist {
        Coordinates point;
        Trial trial;
    };

    /// A finalist that fails once is out.
    static bool is_in(const Finalist* finalist) {
        return finalist != nullptr && finalist->trial.invalidity == Invalidity::correct;
    }

    Finalist& enter(const Coordinates& point) { return field_.emplace_back(Finalist{point, {}}); }

    /// Ties go to the default, and then to the preset, since those entered first.
    std::vector<Finalist*> ranking() {
        std::vector<Finalist*> ranked;
        ranked.reserve(field_.size());
        for (Finalist& finalist : field_) {
            ranked.push_back(&finalist);
        }
        std::stable_sort(ranked.begin(), ranked.end(), [](const Finalist* a, const Finalist* b) {
            return std::pair{!a->trial.value, a->trial.cost()} < std::pair{!b->trial.value, b->trial.cost()};
        });
        return ranked;
    }

    /// Once all challengers are out, the next ones are called, unless the search found them worse than the default.
    bool needs_more_finalists() const {
        const auto next = setup_.ranked.begin() + static_cast<std::ptrdiff_t>(called_);
        const bool is_past_default = is_in(untuned_) && std::find(setup_.ranked.begin(), next, untuned_->point) != next;
        return next != setup_.ranked.end() && !is_past_default &&
               std::none_of(field_.begin(), field_.end(), [&](const Finalist& each) {
                   return is_in(&each) && &each != untuned_ && &each != preset_;
               });
    }

    /// Measures all who are in by turns, and gives each the median of its trials, since one trial may be lucky.
    void call_next_finalists() {
        constexpr std::size_t called_at_once = 4;
        for (const std::size_t end = std::min(called_ + called_at_once, setup_.ranked.size()); called_ < end;) {
            if (const Coordinates& point = setup_.ranked[called_++];
                point != setup_.untuned && point != setup_.preset) {
                enter(point);
            }
        }
        const std::size_t rounds = setup_.has_slow_trials ? 3 : 5;
        std::vector<Reals> values(field_.size());
        for (std::size_t turn = 0; turn < rounds * field_.size(); ++turn) {
            const std::size_t round = turn / field_.size();
            const std::size_t index = (turn + round) % field_.size();
            if (measure(field_[index], fmt::format("finalists, round {}/{}", round + 1, rounds))) {
                values[index].push_back(*field_[index].trial.value);
            }
        }
        for (std::size_t index = 0; index < field_.size(); ++index) {
            if (is_in(&field_[index])) {
                field_[index].trial.value = median_of(values[index]);
            }
        }
    }

    /// Returns whether the finalist is still in.
    bool measure(Finalist& finalist, const std::string& stage) const {
        if (is_in(&finalist)) {
            finalist.trial = setup_.measure(finalist.point, stage);
        }
        return is_in(&finalist);
    }

    /// The leader must beat the preset, and whoever is left must beat the default. Returns null if one of them fails.
    const Finalist* winner_from(Finalist* leader) {
        if (is_in(preset_) && leader != preset_) {
            const std::optional<Duel> duel = fight(*preset_, *leader);
            if (!duel) {
                return nullptr;
            }
            leader = duel->challenger_wins() ? leader : preset_;
        }
        if (!is_in(untuned_) || leader == untuned_) {
            return leader;
        }
        const std::optional<Duel> duel = fight(*untuned_, *leader);
        if (!duel) {
            return nullptr;
        }
        record_.speed_up = SpeedUp{leader->trial.point, duel->ratio(), duel->interval(), duel->pairs()};
        if (!duel->challenger_wins() && leader == preset_) {
            record_.kept_preset = preset_->trial.point; // A noisy day must not undo what a quiet one has shown.
        }
        return duel->challenger_wins() ? leader : untuned_;
    }

    /// Gives both their medians from the duel, which no selection has flattered. Returns nothing if one fails.
    std::optional<Duel> fight(Finalist& holder, Finalist& challenger) {
        const std::array<Finalist*, 2> sides{&holder, &challenger};
        std::array<Reals, 2> values;
        Duel duel;
        for (Nanoseconds spent{}; !duel.is_over(spent > setup_.duel_time);) {
            const std::string stage = fmt::format("confirming, pair {}", duel.pairs() + 1);
            const std::size_t first = coin_.below(2);
            // A process may favour one point for as long as it lives, as by where it has put that point's buffers.
            if (setup_.replace_process) {
                setup_.replace_process();
                // Its first trial is a cold one, which would drown a small gain.
                if (!setup_.has_slow_trials && !measure(*sides[1 - first], stage)) {
                    return std::nullopt;
                }
            }
            for (const std::size_t side : {first, 1 - first}) {
                if (!measure(*sides[side], stage)) {
                    return std::nullopt;
                }
                values[side].push_back(*sides[side]->trial.value);
                spent += Nanoseconds{sides[side]->trial.spent_ns};
            }
            duel.add_pair(*holder.trial.cost(), *challenger.trial.cost());
        }
        holder.trial.value = median_of(values[0]);
        challenger.trial.value = median_of(values[1]);
        return duel;
    }

    const FinalsSetup& setup_;
    SearchRecord& record_;
    SearchRandom coin_;
    std::deque<Finalist> field_;
    Finalist* untuned_ = nullptr;
    Finalist* preset_ = nullptr;
    std::size_t called_ = 0; ///< So many of the ranked points have been finalists.
};

} // namespace

void run_finals(const FinalsSetup& setup, SearchRecord& record) {
    if (!setup.ranked.empty()) {
        Finals{setup, record}.run();
    }
}

} // namespace clgauge::detail
