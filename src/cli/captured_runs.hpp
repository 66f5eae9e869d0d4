// Runs commands with their output captured, and gathers the results that they write.
#pragma once

#include "os/child_process.hpp"
#include "os/signals.hpp"
#include "os/temporary_folder.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

using Environment = std::map<std::string, std::string>;

struct CapturedRun {
    std::optional<ExitStatus> ending; ///< It is empty if the command ran out of time.
    std::string output;
    Context context = {};
    std::vector<TestResult> tests = {};
    bool is_complete = true; ///< It is false if a process left its results unfinished.

    /// Returns the last error in the output, or else its last line.
    std::string last_message() const;
    /// Returns how the command ended, with its last message.
    std::string describe_ending() const {
        return (ending ? ending->describe() : "was still running after the --timeout") +
               (last_message().empty() ? "" : ": " + last_message());
    }
};

class CapturedRuns {
public:
    /// `signals` must catch SIGCHLD. Any other signal that it catches makes `run` throw `Interrupted`.
    explicit CapturedRuns(SignalCatcher& signals) : signals_(signals) {}

    /// A test name that several processes report is numbered in the order in which they ended. The `timeout`
    /// starts anew whenever a result is written. Throws `Error`.
    CapturedRun run(const std::vector<std::string>& command, Environment environment,
                    std::optional<Nanoseconds> timeout = {});

private:
    CapturedRun execute(const std::vector<std::string>& command, const Environment& environment,
                        std::optional<Nanoseconds> timeout);
    bool wait_for(ChildProcess& child, std::uint64_t deadline);
    bool wait_while_results_come(ChildProcess& child, Nanoseconds timeout);
    std::string results_folder() const { return folder_.path() + "/results"; }

    SignalCatcher& signals_;
    TemporaryFolder folder_;
};

} // namespace clgauge::detail
