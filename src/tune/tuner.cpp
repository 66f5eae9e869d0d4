#include "tune/tuner.hpp"

#include "os/strings.hpp"
#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "stats/rank_tests.hpp"
#include "tune/finals.hpp"
#include "tune/log_check.hpp"
#include "tune/points.hpp"
#include "tune/preset_file.hpp"

#include <clgauge/presets.hpp>

#include <fmt/format.h>
#include <limits>
#include <unistd.h>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t usual_evaluations = 100;
constexpr double cutoff_factor = 3;

/// Other flags change only how well the objective is measured, so a log may go on under them.
std::string flags_that_shape_values(const Options& options) {
    std::vector<std::string> flags;
    std::copy_if(options.run_flags.begin(), options.run_flags.end(), std::back_inserter(flags),
                 [](const std::string& flag) {
                     return starts_with(flag, "--skip=") || starts_with(flag, "--duration=") ||
                            starts_with(flag, "--frame-kernel=") || starts_with(flag, "--rails=");
                 });
    if (options.settings.cold) {
        flags.emplace_back("--cold");
    }
    std::sort(flags.begin(), flags.end());
    return command_text(flags);
}

class Tuner {
public:
    Tuner(const SearchProblem& problem, const Options& options, TuneLog* log)
        : problem_(problem), options_(options), log_(log), search_(new_search()) {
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
            std::string progress = fmt::format(
                "the search was interrupted after {}, so it has no winner{}{}",
                counted(record_.evaluations, "evaluation"), best_ ? ". The best so far is " + best_text() : "",
                log_ != nullptr ? ". The log keeps every trial, and the same command resumes from it" : "");
            throw InterruptedSearch{interrupted, std::move(record_), std::move(progress)};
        }
        return std::move(record_);
    }

private:
    std::unique_ptr<Search> new_search() const {
        return make_search(options_.tune.strategy, problem_.space, options_.settings.seed);
    }

    void explore() {
        if (log_ != nullptr) {
            resume();
            search_number_ = search_number_ != 0 ? search_number_ : log_->new_search();
        }
        if (problem_.untuned && entry_at(*problem_.untuned) == nullptr) {
            try_point(*problem_.untuned);
        }
        for (retry_doubtful_points(); has_budget(); retry_doubtful_points()) {
            const std::optional<Coordinates> point = search_->next();
            if (!point) {
                break;
            }
            try_point(*point);
        }
    }

    /// A command may probe the driver with launches that it expects to fail. Only those beyond the fewest of any point
    /// are lost work.
    bool has_lost_work(const Trial& trial) const { return trial.rejected > fewest_rejected_; }

    /// A later point may show that the rejections of earlier ones were no probes. Those run again, since a program
    /// may probe only the first time, and the search forgets what it had from them.
    void retry_doubtful_points() {
        const auto is_doubtful = [&](const TriedPoint& entry) {
            return entry.second.trial.value && has_lost_work(entry.second.trial);
        };
        while (checked_for_rejected_ != fewest_rejected_) {
            checked_for_rejected_ = fewest_rejected_;
            if (std::none_of(entries_.begin(), entries_.end(), is_doubtful)) {
                return;
            }
            search_ = new_search();
            best_.reset();
            record_.trials.clear();
            record_.evaluations = unfit_points_ = spent_ns_ = 0;
            for (const TriedPoint& entry : std::exchange(entries_, {})) {
                if (is_doubtful(entry)) {
                    try_point(entry.first);
                } else {
                    add_trial(entry.first, entry.second);
                }
            }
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
        if (evaluation.trial.value) {
            fewest_rejected_ = std::min(fewest_rejected_, evaluation.trial.rejected);
        }
        if (evaluation.rejection && has_lost_work(evaluation.trial)) {
            Trial failed{{}, invalidity_of(*evaluation.rejection), std::nullopt, evaluation.rejection->message};
            failed.rejected = evaluation.trial.rejected;
            evaluation.trial = failed;
        }
        evaluation.trial.point = values_at(problem_.space, point);
        evaluation.trial.spent_ns = problem_.is_noisy ? steady_ns() - start : 0;
        evaluation.flags = flags_that_shape_values(options_);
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
        device_ = evaluation.device;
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

    /// Returns why a logged search cannot be resumed, or "" if it can.
    std::string objection_to(std::uint64_t search, const std::vector<TriedPoint>& logged) {
        std::vector<std::string> files_in_use;
        const RunAgain again = [&](const Coordinates& point, std::size_t number) {
            std::vector<Evaluation>& runs = probes_[point];
            if (runs.size() <= number) {
                runs.push_back(evaluate(point, false, "checking the log"));
            }
            files_in_use.insert(files_in_use.end(), runs[number].code_files.begin(), runs[number].code_files.end());
            return runs[number];
        };
        if (const std::string change = change_since(logged, again); !change.empty()) {
            return change == "outcome" ? "the log holds no point that works now"
                                       : "the " + change + " is not the log's";
        }
        if (const std::optional<std::string> file = log_->changed_file(search, files_in_use)) {
            return fmt::format("the code is not the log's ('{}' has changed)", printable(*file));
        }
        return have_values_moved(logged, again) ? "the best points no longer give the values that the log has" : "";
    }

    void resume() {
        const TuneLog::Searches& searches = log_->searches_of(valid_utf8(problem_.name));
        std::string newest_objection;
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
            if (const std::string objection = objection_to(search->first, logged); !objection.empty()) {
                newest_objection = newest_objection.empty() ? objection : newest_objection;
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
            remark(newest_objection + ", so the search starts afresh");
        }
    }

    std::optional<Preset> earlier_winner() const {
        const auto [name, sizes] =
            problem_.preset_key.value_or(std::pair{problem_.name, sizes_of_command(options_.rest)});
        try {
            return stored_preset(options_.tune.presets, name, device_, sizes);
        } catch (const Error&) { // The file was damaged during the search. Storing says so, once the trials are safe.
            return std::nullopt;
        }
    }

    /// A preset that only this run's --set or --where shuts out cannot run, so its stored value speaks for it.
    bool is_better_though_shut_out(const Preset& preset) const {
        const std::vector<Axis>& axes = problem_.space.axes;
        const auto is_tunable = [&](const std::string& name) {
            return std::any_of(axes.begin(), axes.end(), [&](const Axis& axis) { return axis.name == name; });
        };
        const std::vector<Override>& overrides = options_.choose.overrides;
        const bool is_narrowed = !options_.tune.restrictions.empty() ||
                                 std::any_of(overrides.begin(), overrides.end(),
                                             [&](const Override& each) { return is_tunable(each.parameter); });
        const bool has_same_tunables =
            preset.tuned.size() == axes.size() && std::all_of(preset.tuned.begin(), preset.tuned.end(),
                                                              [&](const auto& each) { return is_tunable(each.first); });
        Trial stored = *record_.best;
        stored.value = preset.value;
        return is_narrowed && has_same_tunables && preset.objective == record_.objective && stored.value > 0.0 &&
               stored.cost() < record_.best->cost();
    }

    void hold_finals(const std::optional<Coordinates>& preset) {
        FinalsSetup setup;
        for (const TriedPoint* entry : ranked_entries(entries_)) {
            setup.ranked.push_back(entry->first);
        }
        setup.untuned = record_.untuned && record_.untuned->value ? problem_.untuned : std::nullopt;
        setup.preset = preset;
        setup.has_slow_trials = Nanoseconds{usual_ns_} > 1s;
        setup.paired_test_time = std::max<Nanoseconds>(1min, Nanoseconds{spent_ns_});
        setup.guards_wall_time = options_.tune.objective.empty() && record_.objective == "kernel";
        setup.seed = options_.settings.seed;
        setup.measure = [&](const Coordinates& point, const std::string& stage) {
            return evaluate(point, false, stage).trial;
        };
        setup.replace_process = problem_.replace_process;
        run_finals(setup, record_);
    }

    void choose_winner() {
        if (const TriedPoint* const untuned = problem_.untuned ? entry_at(*problem_.untuned) : nullptr) {
            record_.untuned = untuned->second.trial;
        }
        if (!best_) {
            return;
        }
        const std::optional<Preset> preset = earlier_winner();
        const std::optional<Coordinates> preset_point =
            preset ? coordinates_of(problem_.space, preset->tuned) : std::nullopt;
        if (problem_.is_noisy) {
            hold_finals(preset_point);
        } else {
            record_.best = best_;
            if (const Trial trial = preset_point ? evaluate(*preset_point, false, "the preset").trial : Trial{};
                trial.value && trial.cost() < best_->cost()) {
                record_.kept_preset = trial.point;
            }
        }
        if (preset && !preset_point && record_.best && is_better_though_shut_out(*preset)) {
            record_.kept_preset = preset->tuned;
        }
    }

    const SearchProblem& problem_;
    const Options& options_;
    TuneLog* log_;
    std::unique_ptr<Search> search_;
    std::optional<std::uint64_t> limit_;
    std::uint64_t search_number_ = 0; ///< This is the search's number in the log.
    std::vector<TriedPoint> entries_;
    std::map<Coordinates, std::vector<Evaluation>> probes_; ///< These ran to check the log.
    std::optional<Trial> best_;
    std::string device_; ///< The best trial ran on it.
    /// Logged trials do not count for this, since a log may lack their rejections.
    std::uint64_t fewest_rejected_ = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t checked_for_rejected_ = fewest_rejected_;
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
    // A command's reports are opened only after its search, which must not be lost to a path that cannot be written.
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
