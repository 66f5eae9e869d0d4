#include "tune/finals.hpp"

#include "tune/drawbacks.hpp"
#include "tune/paired_test.hpp"
#include "tune/search/random.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <fmt/format.h>
#include <tuple>
#include <utility>

namespace clgauge::detail {
namespace {

class Finals {
public:
    Finals(const FinalsSetup& setup, SearchRecord& record) : setup_(setup), record_(record), coin_(setup.seed) {
        untuned_ = setup.untuned ? &add_candidate(*setup.untuned) : nullptr;
        preset_ = setup.preset && setup.preset != setup.untuned ? &add_candidate(*setup.preset) : nullptr;
    }

    void run() {
        const Finalist* winner = nullptr;
        while (winner == nullptr) {
            while (needs_more_finalists()) {
                measure_next_finalists();
            }
            Finalist* const leader = ranking().front();
            if (!is_eligible(leader)) {
                break;
            }
            record_.speed_up.reset();
            record_.kept_preset.reset();
            Finalist* const confirmed = winner_from(leader);
            winner = confirmed != nullptr && passes_alone(*confirmed) ? confirmed : nullptr;
        }
        std::vector<Finalist*> ranked = ranking();
        std::stable_partition(ranked.begin(), ranked.end(), [&](const Finalist* each) { return each == winner; });
        for (const Finalist* finalist : ranked) {
            record_.finalists.push_back(finalist->trial);
        }
        if (winner == nullptr) {
            record_.speed_up.reset();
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
        std::vector<Trial> rounds = {}; ///< These are its trials since the last finalists were added.
        bool has_run_alone = false;     ///< It has had the first trial of a process.
    };

    /// A finalist is no longer eligible once it has failed, or has been ruled out with a reason.
    static bool is_eligible(const Finalist* finalist) {
        return finalist != nullptr && finalist->trial.invalidity == Invalidity::correct &&
               finalist->trial.reason.empty();
    }

    Finalist& add_candidate(const Coordinates& point) { return candidates_.emplace_back(Finalist{point, {}}); }

    /// Ties go to the default, and then to the preset, since those were added first.
    std::vector<Finalist*> ranking() {
        std::vector<Finalist*> ranked;
        ranked.reserve(candidates_.size());
        for (Finalist& finalist : candidates_) {
            ranked.push_back(&finalist);
        }
        std::stable_sort(ranked.begin(), ranked.end(), [](const Finalist* a, const Finalist* b) {
            return std::tuple{!a->trial.value, !is_eligible(a), a->trial.cost()} <
                   std::tuple{!b->trial.value, !is_eligible(b), b->trial.cost()};
        });
        return ranked;
    }

    /// Once no challenger is eligible, the next ones are added, unless the search found them worse than the default.
    bool needs_more_finalists() const {
        const auto next = setup_.ranked.begin() + static_cast<std::ptrdiff_t>(added_);
        const bool is_past_default =
            is_eligible(untuned_) && std::find(setup_.ranked.begin(), next, untuned_->point) != next;
        return next != setup_.ranked.end() && !is_past_default &&
               std::none_of(candidates_.begin(), candidates_.end(), [&](const Finalist& each) {
                   return is_eligible(&each) && &each != untuned_ && &each != preset_;
               });
    }

    /// Adds the next ranked points, measures all eligible ones by turns, and gives each its median, since one trial may
    /// be lucky.
    void measure_next_finalists() {
        constexpr std::size_t added_at_once = 4;
        constexpr std::size_t least_rounds = 3;
        // Later groups take all rounds, which rule out a point for less than a paired test costs.
        const bool may_end_early = added_ == 0;
        for (const std::size_t end = std::min(added_ + added_at_once, setup_.ranked.size()); added_ < end;) {
            if (const Coordinates& point = setup_.ranked[added_++]; point != setup_.untuned && point != setup_.preset) {
                add_candidate(point);
            }
        }
        for (Finalist& finalist : candidates_) {
            finalist.rounds.clear();
        }
        const std::size_t rounds = setup_.has_slow_trials ? least_rounds : 5;
        for (std::size_t round = 0; round < rounds; ++round) {
            if (may_end_early && round >= least_rounds && has_clear_leader()) {
                break;
            }
            for (std::size_t turn = 0; turn < candidates_.size(); ++turn) {
                Finalist& finalist = candidates_[(turn + round) % candidates_.size()];
                if (measure(finalist, fmt::format("finalists, round {}/{}", round + 1, rounds))) {
                    finalist.rounds.push_back(finalist.trial);
                    finalist.trial.value = median_value(finalist.rounds);
                }
            }
        }
        for (Finalist& finalist : candidates_) {
            if (is_eligible(untuned_) && is_eligible(&finalist) && finalist.trial.cost() < untuned_->trial.cost()) {
                finalist.trial.reason = drawback_in(rivals(*untuned_, finalist)).value_or("");
            }
        }
    }

    static double median_value(const std::vector<Trial>& trials) {
        Reals values;
        values.reserve(trials.size());
        for (const Trial& trial : trials) {
            values.push_back(trial.value.value());
        }
        return median_of(values);
    }

    /// Returns whether no trial of another finalist was better than any of the leader's.
    bool has_clear_leader() {
        const std::vector<Finalist*> ranked = ranking();
        const auto is_better = [](const Trial& a, const Trial& b) { return a.cost() < b.cost(); };
        const std::vector<Trial>& leading = ranked.front()->rounds;
        return std::none_of(ranked.begin() + 1, ranked.end(), [&](const Finalist* other) {
            return is_eligible(other) &&
                   is_better(*std::min_element(other->rounds.begin(), other->rounds.end(), is_better),
                             *std::max_element(leading.begin(), leading.end(), is_better));
        });
    }

    RivalTrials rivals(const Finalist& baseline, const Finalist& challenger) const {
        return {baseline.rounds, challenger.rounds, &baseline == untuned_ ? "the default" : "the preset", record_.unit};
    }

    std::optional<std::string> drawback_in(const RivalTrials& trials) const {
        const std::optional<std::string> worse_mean = worse_mean_in(trials);
        return worse_mean || !setup_.guards_wall_time ? worse_mean : worse_wall_time_in(trials);
    }

    /// Returns whether the finalist is still eligible.
    bool measure(Finalist& finalist, const std::string& stage) const {
        if (is_eligible(&finalist)) {
            finalist.trial = setup_.measure(finalist.point, stage);
        }
        return is_eligible(&finalist);
    }

    void start_process_for(Finalist& finalist) const {
        setup_.replace_process();
        finalist.has_run_alone = true;
    }

    /// A wrong point can pass its check on what other trials have left in memory, but not as a process's first trial.
    bool passes_alone(Finalist& finalist) const {
        if (finalist.has_run_alone || !setup_.replace_process) {
            return true;
        }
        start_process_for(finalist);
        if (Trial trial = setup_.measure(finalist.point, "checking the winner"); !trial.value) {
            finalist.trial = std::move(trial);
        }
        return is_eligible(&finalist);
    }

    /// The leader must beat the preset, and whoever is left must beat the default. Returns null if one drops out.
    Finalist* winner_from(Finalist* leader) {
        if (is_eligible(preset_) && leader != preset_) {
            const std::optional<PairedTest> test = run_paired_test(*preset_, *leader);
            if (!test) {
                return nullptr;
            }
            leader = test->challenger_wins() ? leader : preset_;
        }
        if (!is_eligible(untuned_) || leader == untuned_) {
            return leader;
        }
        const std::optional<PairedTest> test = run_paired_test(*untuned_, *leader);
        if (!test) {
            return nullptr;
        }
        record_.speed_up = SpeedUp{leader->trial.point, test->ratio(), test->interval(), test->pairs()};
        if (!test->challenger_wins() && leader == preset_) {
            record_.kept_preset = preset_->trial.point; // A noisy day must not undo what a quiet one has shown.
        }
        return test->challenger_wins() ? leader : untuned_;
    }

    /// Gives both their medians from the paired test, which no selection has flattered. Returns nothing if one drops
    /// out.
    std::optional<PairedTest> run_paired_test(Finalist& baseline, Finalist& challenger) {
        const std::array<Finalist*, 2> sides{&baseline, &challenger};
        std::array<std::vector<Trial>, 2> trials;
        PairedTest test;
        for (Nanoseconds spent{}; !test.is_over(spent > setup_.paired_test_time);) {
            const std::string stage = fmt::format("confirming, pair {}", test.pairs() + 1);
            const std::size_t first = coin_.below(2);
            // A process may favour one point for as long as it lives, as by where it has put that point's buffers.
            if (setup_.replace_process) {
                // Its first trial is a cold one, which would drown a small gain.
                const bool warms_up = !setup_.has_slow_trials;
                start_process_for(*sides[warms_up ? 1 - first : first]);
                if (warms_up && !measure(*sides[1 - first], stage)) {
                    return std::nullopt;
                }
            }
            for (const std::size_t side : {first, 1 - first}) {
                if (!measure(*sides[side], stage)) {
                    return std::nullopt;
                }
                trials[side].push_back(sides[side]->trial);
                spent += Nanoseconds{sides[side]->trial.spent_ns};
            }
            test.add_pair(*baseline.trial.cost(), *challenger.trial.cost());
        }
        baseline.trial.value = median_value(trials[0]);
        challenger.trial.value = median_value(trials[1]);
        if (test.challenger_wins()) {
            RivalTrials all = rivals(baseline, challenger);
            all.baseline.insert(all.baseline.end(), trials[0].begin(), trials[0].end());
            all.challenger.insert(all.challenger.end(), trials[1].begin(), trials[1].end());
            challenger.trial.reason = drawback_in(all).value_or(costly_losses_in(all).value_or(""));
        }
        return is_eligible(&challenger) ? std::optional{test} : std::nullopt;
    }

    const FinalsSetup& setup_;
    SearchRecord& record_;
    SearchRandom coin_;
    std::deque<Finalist> candidates_;
    Finalist* untuned_ = nullptr;
    Finalist* preset_ = nullptr;
    std::size_t added_ = 0; ///< So many of the ranked points have been finalists.
};

} // namespace

void run_finals(const FinalsSetup& setup, SearchRecord& record) {
    if (!setup.ranked.empty()) {
        Finals{setup, record}.run();
    }
}

} // namespace clgauge::detail
