#include "tune/tuner.hpp"

#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "stats/rank_tests.hpp"
#include "tune/log_check.hpp"
#include "tune/points.hpp"

#include <clgauge/presets.hpp>

#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t usual_evaluations = 100;
constexpr std::size_t finalist_count = 4;
constexpr double cutoff_factor = 3;

class Tuner {
public:
    Tuner(const SearchProblem& problem, const Options& options, TuneLog* log)
        : problem_(problem), options_(options), log_(log),
          search_(make_search(options.tune.strategy, problem.space, options.settings.seed)) {
        record_.strategy = strategy_names[static_cast<std::size_t>(options.tune.strategy)];
        record_.objective = options.tune.objective;
        limit_ = options.tune.budget.evaluations;
        if (!limit_ && !options.tune.budget.time && options.tune.strategy != Strategy::exhaustive) {
            limit_ = usual_evaluations;
        }
    }

    SearchRecord run() {
        try {
            explore();
            flush_log();
            choose_winner();
        } catch (const Interrupted& interrupted) {
            flush_log();
            record_.untuned.reset();
            record_.finalists.clear();
            std::string progress = fmt::format(
                "the search was interrupted after {}, so it has no winner{}{}",
                counted(record_.evaluations, "evaluation"), best_ ? ". The best so far is " + best_text() : "",
                log_ != nullptr ? ". The log keeps every trial, and the same command resumes from it" : "");
            throw InterruptedSearch{interrupted, std::move(record_), std::move(progress)};
        }
        return std::move(record_);
    }

private:
    void explore() {
        if (log_ != nullptr) {
            resume();
            search_number_ = search_number_ != 0 ? search_number_ : log_->new_search();
        }
        if (problem_.untuned && entry_at(*problem_.untuned) == nullptr) {
            try_point(*problem_.untuned);
        }
        while (has_budget()) {
            const std::optional<Coordinates> point = search_->next();
            if (!point) {
                break;
            }
            try_point(*point);
        }
    }

    void flush_log() {
        if (log_ != nullptr) {
            log_->flush();
        }
    }

    bool has_budget() const {
        const std::optional<Nanoseconds>& time = options_.tune.budget.time;
        return (!limit_ || record_.evaluations < *limit_) && (!time || Nanoseconds{spent_ns_} < *time);
    }

    const TriedPoint* entry_at(const Coordinates& point) const {
        const auto found = std::find_if(entries_.begin(), entries_.end(),
                                        [&](const TriedPoint& entry) { return entry.first == point; });
        return found != entries_.end() ? &*found : nullptr;
    }

    Evaluation evaluate(const Coordinates& point, bool may_cut_short, const std::string& stage) {
        if (options_.write.log_level >= LogLevel::info) {
            show_progress(fmt::format("{}: {}{}", problem_.name, stage, best_ ? ", best " + best_text() : ""));
        }
        TrialLimits limits{std::nullopt, best_ ? std::max<Nanoseconds>(10s, 10 * Nanoseconds{usual_ns_}) : 10min};
        if (may_cut_short && best_ && !best_->runtimes.empty()) {
            limits.cutoff_ns = cutoff_factor * median_of(best_->runtimes) + 100'000;
        }
        const std::uint64_t start = steady_ns();
        Evaluation evaluation = problem_.evaluate(point, limits);
        evaluation.trial.point = values_at(problem_.space, point);
        evaluation.trial.spent_ns = problem_.is_noisy ? steady_ns() - start : 0;
        return evaluation;
    }

    std::string best_text() const {
        return objective_text(*best_->value, record_.unit) + " with " + point_text(best_->point);
    }

    /// Returns whether the trial is the best so far.
    bool add_trial(const Coordinates& point, const Evaluation& evaluation) {
        const Trial& trial = evaluation.trial;
        search_->tell(point, trial.cost());
        entries_.emplace_back(point, evaluation);
        record_.trials.push_back(trial);
        spent_ns_ += trial.spent_ns;
        // A point that breaks a constraint costs no budget, until there have been ten budgets' worth of them.
        const bool is_free =
            trial.invalidity == Invalidity::constraints && (!limit_ || ++unfit_points_ <= 10 * *limit_);
        record_.evaluations += is_free ? 0 : 1;
        if (!trial.value || (best_ && best_->cost() <= trial.cost())) {
            return false;
        }
        usual_ns_ = std::max(usual_ns_, trial.spent_ns);
        record_.objective = evaluation.objective;
        record_.unit = evaluation.unit;
        best_ = trial;
        return true;
    }

    void try_point(const Coordinates& point) {
        const Evaluation evaluation = evaluate(
            point, true, fmt::format("{}{}", record_.evaluations + 1, limit_ ? fmt::format("/{}", *limit_) : ""));
        if (log_ != nullptr) {
            log_->add(problem_.name, search_number_, evaluation);
        }
        // Only a terminal shows the line of progress, so elsewhere each new best is printed.
        if (add_trial(point, evaluation) && problem_.is_noisy && isatty(STDERR_FILENO) == 0) {
            remark(fmt::format("after {}, the best is {}", counted(record_.evaluations, "evaluation"), best_text()));
        }
    }

    void remark(const std::string& text) const {
        if (options_.write.log_level >= LogLevel::info) {
            print(Stream::error, fmt::format("info: {}: {}\n", printable(problem_.name), text));
        }
    }

    void resume() {
        const TuneLog::Searches& searches = log_->searches_of(valid_utf8(problem_.name));
        std::map<Coordinates, Evaluation> now;
        const auto again = [&](const Coordinates& point) -> const Evaluation& {
            const auto known = now.find(point);
            return known != now.end() ? known->second : now[point] = evaluate(point, false, "checking the log");
        };
        std::string newest_change;
        for (auto search = searches.rbegin(); search != searches.rend() && search_number_ == 0; ++search) {
            std::vector<TriedPoint> logged;
            for (const Evaluation& evaluation : latest_of_each_point(search->second)) {
                const bool has_more_time = evaluation.trial.invalidity == Invalidity::timeout &&
                                           options_.timeout > Nanoseconds{evaluation.trial.spent_ns};
                const std::optional<Coordinates> point = coordinates_of(problem_.space, evaluation.trial.point);
                if (point && !has_more_time) {
                    logged.emplace_back(*point, evaluation).second.trial.point = values_at(problem_.space, *point);
                }
            }
            if (const std::string change = change_since(logged, again); !change.empty()) {
                newest_change = newest_change.empty() ? change : newest_change;
                continue;
            }
            search_number_ = search->first;
            for (const auto& [point, evaluation] : logged) {
                add_trial(point, evaluation);
            }
            record_.resumed = logged.size();
            remark(fmt::format("resuming after {}", counted(record_.evaluations, "evaluation")));
        }
        if (search_number_ == 0 && !searches.empty()) {
            remark(newest_change == "outcome"
                       ? "the log holds no point that works now, so the search starts afresh"
                       : "the " + newest_change + " is not the log's, so the search starts afresh");
        }
    }

    /// Ranks the finalists by the median of several trials, since one may be lucky. A finalist that fails once is out.
    std::vector<Trial> measure_again(const std::vector<const TriedPoint*>& finalists) {
        const std::size_t rounds = Nanoseconds{usual_ns_} > 1s ? 3 : 5;
        std::vector<Trial> trials(finalists.size());
        std::vector<std::vector<double>> values(finalists.size());
        for (std::size_t turn = 0; turn < rounds * finalists.size(); ++turn) {
            const std::size_t round = turn / finalists.size();
            const std::size_t index = (turn + round) % finalists.size();
            if (trials[index].invalidity == Invalidity::correct) {
                trials[index] =
                    evaluate(finalists[index]->first, false, fmt::format("finalists, round {}/{}", round + 1, rounds))
                        .trial;
                values[index].push_back(trials[index].value.value_or(0));
            }
        }
        for (std::size_t index = 0; index < trials.size(); ++index) {
            trials[index].value = trials[index].value ? std::optional{median_of(values[index])} : std::nullopt;
        }
        std::stable_sort(trials.begin(), trials.end(), [](const Trial& a, const Trial& b) {
            return std::pair{!a.value, a.cost()} < std::pair{!b.value, b.cost()};
        });
        return trials;
    }

    void choose_winner() {
        const TriedPoint* const untuned = problem_.untuned ? entry_at(*problem_.untuned) : nullptr;
        if (untuned != nullptr) {
            record_.untuned = untuned->second.trial;
        }
        if (!problem_.is_noisy) {
            record_.best = best_;
            return;
        }
        const std::vector<const TriedPoint*> ranked = ranked_entries(entries_);
        for (auto first = ranked.begin(); first != ranked.end() && !record_.best;) {
            std::vector<const TriedPoint*> finalists;
            for (; first != ranked.end() && finalists.size() < finalist_count; ++first) {
                finalists.push_back(*first);
            }
            // The default point goes first, so that it wins a tie.
            if (const auto place = std::find(finalists.begin(), finalists.end(), untuned); place != finalists.end()) {
                std::rotate(finalists.begin(), place, place + 1);
            } else if (std::find(first, ranked.end(), untuned) != ranked.end()) {
                finalists.insert(finalists.begin(), untuned);
            }
            record_.finalists = measure_again(finalists);
            for (const Trial& finalist : record_.finalists) {
                record_.best = !record_.best && finalist.value ? finalist : record_.best;
                record_.untuned =
                    record_.untuned && record_.untuned->point == finalist.point ? finalist : record_.untuned;
            }
        }
    }

    const SearchProblem& problem_;
    const Options& options_;
    TuneLog* log_;
    std::unique_ptr<Search> search_;
    std::optional<std::uint64_t> limit_;
    std::uint64_t search_number_ = 0; ///< This is the search's number in the log.
    std::vector<TriedPoint> entries_;
    std::optional<Trial> best_;
    std::uint64_t unfit_points_ = 0;
    std::uint64_t spent_ns_ = 0;
    std::uint64_t usual_ns_ = 0; ///< Of the trials that were once the best, the slowest took this long.
    SearchRecord record_;
};

} // namespace

TestResult InterruptedSearch::as_test(const std::string& name, const Parameters& sizes) const {
    TestResult result{name, sizes, Status::skipped, remark};
    result.search = record;
    return result;
}

SearchRecord run_search(const SearchProblem& problem, const Options& options, TuneLog* log) {
    return Tuner{problem, options, log}.run();
}

std::string why_none_worked(const SearchRecord& record) {
    const std::vector<Trial>& failed = record.finalists.empty() ? record.trials : record.finalists;
    return failed.empty()
               ? "the restrictions allow no point"
               : fmt::format("no point worked. With {}: {}", point_text(failed.front().point), failed.front().reason);
}

std::unique_ptr<TuneLog> open_tuning_files(const Options& options) {
    FormatPaths paths = options.write.files();
    for (const std::string& path : {options.tune.presets, options.tune.log}) {
        if (!path.empty()) {
            paths.emplace_back(Format::none, path);
        }
    }
    open_files(paths);
    if (has_content(options.tune.presets)) {
        static_cast<void>(Presets{options.tune.presets});
    }
    return options.tune.log.empty() ? nullptr : std::make_unique<TuneLog>(options.tune.log);
}

} // namespace clgauge::detail
