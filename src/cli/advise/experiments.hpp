// Decides which further runs `clgauge advise` makes, makes them, and checks that they did what the first one did.
#pragma once

#include "cli/advise/rerun.hpp"
#include "diagnose/advice/process_runs.hpp"
#include "session/run/process_results.hpp"

namespace clgauge::detail {

struct AdvisedProcess {
    const Recording* first_run;
    TestResult* result;
    ProcessRuns runs;
    std::vector<double> plain_walls = {};
};

class Experiments {
public:
    Experiments(const Options& options, const RepeatedInput& input, const ProgramRun& first, const SignalRelay& signals)
        : options_(options), input_(input), first_(first), signals_(signals), most_runs_(options.runs.value_or(9)) {}

    /// Adds what the runs show to each process.
    void carry_out(std::vector<AdvisedProcess>& processes);

    /// Returns a sentence for each reason why less was measured than could have been.
    const std::vector<std::string>& notes() const { return notes_; }
    /// Returns the signal by which the user has ended the runs, or 0.
    int interruption() const { return interruption_; }

private:
    std::optional<std::string> reason_for_one_run() const;
    void plan(const std::vector<AdvisedProcess>& processes);
    bool affords(std::size_t runs, bool is_essential) const;
    /// Returns false, after a note, if the run cannot be used.
    bool run(Experiment experiment, std::vector<AdvisedProcess>& processes);
    std::optional<std::string> difference_in(const RerunResult& result,
                                             const std::vector<AdvisedProcess>& processes) const;
    void compare_what_ifs(std::vector<AdvisedProcess>& processes);

    const Options& options_;
    const RepeatedInput& input_;
    const ProgramRun& first_;
    const SignalRelay& signals_;
    std::size_t most_runs_;
    std::size_t runs_ = 1;
    RerunSettings settings_;
    bool wants_inspection_ = false;
    std::vector<Experiment> what_ifs_;
    double program_ns_ = 0; ///< The last plain run took this long.
    std::vector<std::string> notes_;
    int interruption_ = 0;
};

} // namespace clgauge::detail
