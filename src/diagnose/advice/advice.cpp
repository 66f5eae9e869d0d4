// Applies the rules to one model in turn, so that each saving is what is left after those before it.
#include "diagnose/advice/advice.hpp"

#include "diagnose/advice/gain.hpp"
#include "diagnose/advice/rules.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>
#include <list>

namespace clgauge::detail {
namespace {

constexpr double least_share = 0.02;
constexpr double least_served = 0.75; // A what-if that answers fewer of the wasteful calls says little of them all.

struct Rule {
    const char* name;
    Mend mend;
    Experiment what_if = Experiment::none;
    bool gives_only_bound = false; ///< Its change of the model is the best case, and no estimate.
};

constexpr std::array<Rule, 11> all_rules{{
    {"repeated_build", mend_repeated_builds, Experiment::program_cache},
    {"buffer_churn", mend_buffer_churn, Experiment::buffer_pool},
    {"repeated_build", mend_repeated_set_up},
    {"round_trip", mend_round_trips},
    {"repeated_upload", mend_repeated_uploads},
    {"small_transfers", mend_small_transfers},
    {"pageable_transfers", mend_pageable_transfers},
    {"needless_wait", mend_needless_waits},
    {"launch_bound", mend_short_launches},
    {"small_grid", mend_small_grid, Experiment::none, true},
    {"register_spill", mend_register_spill, Experiment::none, true},
}};

std::uint64_t rounded_amount(double value) {
    return static_cast<std::uint64_t>(std::llround(std::max(value, 0.0)));
}

/// Holds a model with one more rule applied.
struct Mended {
    const Rule* rule;
    Model model;
    Waste waste;
    RunAndLoop saving;
};

class Ranking {
public:
    explicit Ranking(const ProcessRuns& runs)
        : runs_(runs), model_(model_of(*runs.steps, runs.costs, runs.loop)),
          modelled_(replayed_time(model_)), whole_{runs.wall_ns, plain_loop_time().value_or(modelled_.loop)},
          left_in_loop_(whole_.loop) {}

    std::set<Experiment> experiments() const {
        std::set<Experiment> wanted;
        RunAndLoop uploads;
        for (const Move& move : model_) {
            uploads.add(move, move.step->is_upload() ? move.call + move.excess + move.run : 0);
        }
        if (runs_.costs && reaches(uploads, least_share / 4)) { // A round trip also costs its read.
            wanted.insert(Experiment::inspection);
        }
        for (const Rule& rule : all_rules) {
            if (rule.what_if != Experiment::none) {
                const Mended mended = apply(rule);
                // A new buffer's pages may be paid for inside a kernel, where no call shows it. That is under 1 ns a
                // byte.
                const double bytes = mended.waste.bytes / std::max(mended.waste.count.run, 1.0);
                const RunAndLoop& count = mended.waste.count;
                if (count.run >= 4 && mended.waste.servable >= least_served * count.run &&
                    reaches({mended.saving.run + bytes * count.run, mended.saving.loop + bytes * count.loop},
                            least_share / 2)) {
                    wanted.insert(rule.what_if);
                }
            }
        }
        return wanted;
    }

    AdviceReport report() {
        std::list<const Rule*> open;
        for (const Rule& rule : all_rules) {
            if (!is_settled_by_what_if(rule)) {
                open.push_back(&rule);
            }
        }
        while (std::optional<Mended> best = best_of(open)) {
            open.remove(best->rule);
            take(std::move(*best), std::nullopt);
        }
        AdviceReport report{{}, infos_};
        if (runs_.costs && has_threads_side_by_side(model_)) {
            report.infos.emplace_back("waits are not judged, since threads enqueue side by side, and one may be "
                                      "waiting in order to hand its results to another");
        }
        for (const auto& [rank, advice] : ranked_) {
            report.advice.push_back(advice);
        }
        return report;
    }

private:
    const std::vector<Progress>& progress_of(Experiment experiment) const {
        static const std::vector<Progress> none;
        const auto found = runs_.progress.find(experiment);
        return found != runs_.progress.end() ? found->second : none;
    }

    std::optional<double> plain_loop_time() const {
        const auto is_in_loop = [](const Move& move) { return move.is_in_loop; };
        const auto first = std::find_if(model_.begin(), model_.end(), is_in_loop);
        if (first == model_.end() || progress_of(Experiment::plain).empty()) {
            return std::nullopt;
        }
        const Move& last = *std::find_if(model_.rbegin(), model_.rend(), is_in_loop);
        // The calls after the last kept stretch are in the loop if that stretch is.
        const double end = &last == &model_.back() ? HUGE_VAL : last.step->origin.number + 1.0;
        std::vector<double> times;
        for (const Progress& progress : progress_of(Experiment::plain)) {
            // Runs differ mostly in their start-up, where the first one fills caches.
            const double shift = static_cast<double>(progress.calls) - static_cast<double>(runs_.calls);
            times.push_back(time_between_calls(progress, first->step->origin.number + shift, end + shift));
        }
        std::sort(times.begin(), times.end());
        const double middle = times[(times.size() - 1) / 2]; // Of two, the shorter is the less disturbed.
        return middle > 0 ? std::optional{middle} : std::nullopt;
    }

    bool reaches(const RunAndLoop& saving, double share) const {
        return saving.run >= share * whole_.run || (whole_.loop > 0 && saving.loop >= share * whole_.loop);
    }

    Mended apply(const Rule& rule) const {
        Mended mended{&rule, model_, {}, {}};
        mended.waste = rule.mend(mended.model, runs_);
        if (mended.waste.count.run > 0) {
            mended.saving = modelled_ - replayed_time(mended.model);
            // The plain runs say how long the loop really takes, and so correct the model.
            const double in_loop =
                mended.saving.loop * (modelled_.loop > 0 ? std::min(left_in_loop_ / modelled_.loop, 1.1) : 1);
            mended.saving = {mended.saving.run - mended.saving.loop + in_loop, in_loop};
        }
        return mended;
    }

    /// A best case counts for half, and comes after every estimate, which it must not take from.
    std::optional<Mended> best_of(const std::list<const Rule*>& rules) const {
        std::optional<Mended> best;
        bool can_drop_transfers = false;
        for (const Rule* const rule : rules) {
            if (rule->mend == mend_pageable_transfers && can_drop_transfers) {
                continue; // Speeding a needless transfer up would take the saving from the advice to drop it.
            }
            if (best && rule->gives_only_bound && !best->rule->gives_only_bound) {
                break;
            }
            Mended mended = apply(*rule);
            const bool is_worth_it = reaches(mended.saving, rule->gives_only_bound ? 2 * least_share : least_share);
            can_drop_transfers |=
                is_worth_it && (rule->mend == mend_repeated_uploads || rule->mend == mend_round_trips);
            if (is_worth_it && (!best || mended.saving.run > best->saving.run)) {
                best = std::move(mended);
            }
        }
        return best;
    }

    bool is_settled_by_what_if(const Rule& rule) {
        const std::vector<Progress>& changed = progress_of(rule.what_if);
        if (changed.empty()) {
            return false;
        }
        const bool is_pool = rule.what_if == Experiment::buffer_pool;
        const char* const what = is_pool ? "a pool of buffers" : "a cache of programs";
        Mended mended = apply(rule);
        const RunAndLoop count = mended.waste.count;
        const auto served = static_cast<double>(changed.front().served);
        if (served < least_served * count.run || served == 0) {
            infos_.push_back(fmt::format("{} could safely serve only {} of {} calls, so its saving is not measured",
                                         what, count_text(changed.front().served),
                                         count_text(rounded_amount(count.run))));
            return false;
        }
        std::optional<Gain> gain = gain_of(progress_of(Experiment::plain), changed);
        if (!gain) {
            return false;
        }
        if (!is_pool) { // The cache has to build each program a second time.
            *gain = {gain->ns * std::max(count.run / served, 1.0), gain->margin * std::max(count.run / served, 1.0)};
        }
        const double loop_part = count.loop / std::max(count.run, 1.0);
        const auto spread = [&](double ns) { return RunAndLoop{ns, ns * loop_part}; };
        if (gain->ns > gain->margin && reaches(spread(gain->ns), least_share)) {
            mended.saving = spread(gain->ns);
            take(std::move(mended), gain->margin);
            return true;
        }
        // The estimate stands only if the runs were too noisy to refute it.
        const bool is_refuted =
            gain->ns + gain->margin < mended.saving.run || !reaches(spread(gain->ns + gain->margin), least_share);
        infos_.push_back(fmt::format("{} {} {} ± {}, which is {}", what, gain->ns > 0 ? "saved" : "cost",
                                     amount_text(std::abs(gain->ns)), amount_text(gain->margin),
                                     is_refuted ? "no gain worth a change" : "too noisy to tell; raise --runs"));
        return is_refuted;
    }

    std::vector<Site> sites_of(const Waste& waste) const {
        std::map<Site, double, ByPlace> counts;
        for (const auto& [stack, count] : waste.stacks) {
            if (const std::optional<Site>& site = runs_.steps->places.at(stack).site) {
                counts[*site] += count;
            }
        }
        std::vector<std::pair<Site, double>> ranked{counts.begin(), counts.end()};
        std::stable_sort(ranked.begin(), ranked.end(),
                         [](const auto& a, const auto& b) { return a.second > b.second; });
        std::vector<Site> sites;
        for (auto& [site, count] : ranked) {
            site.calls = runs_.steps->later_weight == 1 ? std::optional{rounded_amount(count)} : std::nullopt;
            sites.push_back(site);
        }
        return sites;
    }

    void take(Mended mended, std::optional<double> margin) {
        // Noise can make a measured gain greater than all that there is to gain.
        const double excess = whole_.loop > 0 ? std::max(mended.saving.loop - whole_.loop, 0.0) : 0;
        const RunAndLoop saving{std::min(mended.saving.run - excess, whole_.run), mended.saving.loop - excess};
        Advice advice{mended.rule->name, mended.waste.message, rounded_amount(mended.waste.count.run),
                      sites_of(mended.waste)};
        if (!mended.rule->gives_only_bound) {
            Advice::Saving& stated = advice.saving.emplace(Advice::Saving{});
            stated.ns = rounded_amount(saving.run);
            stated.margin_ns = margin ? std::optional{rounded_amount(*margin)} : std::nullopt;
            stated.share = saving.run / std::max(whole_.run, 1.0);
            if (runs_.loop && whole_.loop > 0 && saving.loop > saving.run / 2) {
                stated.repeat_ns = rounded_amount(saving.loop / runs_.loop->steady_repeats());
                stated.share = saving.loop / whole_.loop;
            }
            model_ = std::move(mended.model);
            modelled_ = replayed_time(model_);
            left_in_loop_ = std::max(left_in_loop_ - saving.loop, 0.0);
        }
        ranked_.emplace(mended.rule->gives_only_bound ? saving.run / 2 : saving.run, std::move(advice));
    }

    const ProcessRuns& runs_;
    Model model_;
    RunAndLoop modelled_; ///< This is the time of `model_`.
    RunAndLoop whole_;    ///< This is the time of the program as it is.
    double left_in_loop_;
    std::multimap<double, Advice, std::greater<>> ranked_;
    std::vector<std::string> infos_;
};

} // namespace

std::string Waste::how_often(const ProcessRuns& runs, const std::string& one, const std::string& many) const {
    const double each = runs.loop && count.loop >= 0.7 * count.run ? count.loop / runs.loop->steady_repeats() : 0;
    const std::uint64_t number = rounded_amount(each >= 0.75 ? each : count.run);
    return fmt::format("{} {}{}", count_text(number), number == 1 ? one : many, each >= 0.75 ? " in each repeat" : "");
}

std::string Waste::size_text() const {
    return amount_text(std::round(bytes / std::max(count.run, 1.0)), "B");
}

std::set<Experiment> experiments_for(const ProcessRuns& runs) {
    return Ranking{runs}.experiments();
}

AdviceReport advice_from(const ProcessRuns& runs) {
    return Ranking{runs}.report();
}

} // namespace clgauge::detail
