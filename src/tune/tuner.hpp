// One search, from its log and its budget to its finalists.
#pragma once

#include "options/options.hpp"
#include "os/signals.hpp"
#include "results/results.hpp"
#include "tune/search/search.hpp"
#include "tune/tune_log.hpp"

namespace clgauge::detail {

/// When to give up on a trial.
struct Patience {
    std::optional<double> hopeless_ns;
    Nanoseconds timeout{};
};

struct Tuned {
    std::string name;
    const Space& space;
    std::optional<Coordinates> untuned; ///< the default point
    std::function<Evaluation(const Coordinates&, const Patience&)> evaluate;
    bool is_noisy = true; ///< so that finalists are measured again
};

/// Thrown in place of `Interrupted`, so that the trials are not lost.
struct InterruptedSearch : Interrupted {
    SearchRecord record; ///< names no winner, as the finalists were not all measured
    std::string remark;

    TestResult as_test(const std::string& name, const Parameters& sizes) const;
};

/// `log` may be null.
SearchRecord run_search(const Tuned& tuned, const Options& options, TuneLog* log);

/// For a search that has no best point.
std::string why_none_worked(const SearchRecord& record);

/// Checks that the presets can be read and written, and opens the log if the flags name one. Throws `Error`.
std::unique_ptr<TuneLog> open_tuning_files(const Options& options);

} // namespace clgauge::detail
