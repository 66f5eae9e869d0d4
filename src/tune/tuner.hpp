// Runs one search: resumes it from the log, spends its budget, and holds its finals.
#pragma once

#include "options/options.hpp"
#include "os/signals.hpp"
#include "results/results.hpp"
#include "tune/search/search.hpp"
#include "tune/tune_log.hpp"

namespace clgauge::detail {

/// Says when to give up on a trial.
struct TrialLimits {
    std::optional<double> cutoff_ns;
    Nanoseconds timeout{};
};

struct SearchProblem {
    std::string name;
    const Space& space;
    std::optional<Coordinates> untuned; ///< This is the default point.
    std::function<Evaluation(const Coordinates&, const TrialLimits&)> evaluate;
    bool is_noisy = true; ///< If values vary between runs, the finalists are measured again.
    /// This holds the name and the sizes of a case's preset. A command's follow from its words.
    std::optional<std::pair<std::string, Parameters>> preset_key = {};
    /// If trials share a process, this makes the next one start a new process.
    std::function<void()> replace_process = {};
};

/// This is thrown in place of `Interrupted`, so that the trials are not lost.
struct InterruptedSearch : Interrupted {
    SearchRecord record; ///< It names no winner, since the finalists were not all measured.
    std::string remark;

    TestResult as_test(const std::string& name, const Parameters& sizes) const;
};

/// `log` may be null.
SearchRecord run_search(const SearchProblem& problem, const Options& options, TuneLog* log);

/// Returns the error for a search that has no best point.
std::string why_none_worked(const SearchRecord& record);

/// Checks that the presets can be read and written, and opens the log if the flags name one. Throws `Error`.
std::unique_ptr<TuneLog> open_tuning_files(const Options& options);

} // namespace clgauge::detail
