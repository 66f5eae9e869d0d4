// Runs commands out of sight, and gathers the results that they write.
#pragma once

#include "os/child_process.hpp"
#include "os/signals.hpp"
#include "os/temporary_folder.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

using Environment = std::map<std::string, std::string>;

struct CapturedRun {
    std::optional<ExitStatus> ending; ///< empty if it ran out of time
    std::string output;
    Context context = {};
    std::vector<TestResult> tests = {};

    /// Its last error, or else its last line.
    std::string last_words() const;
};

class CapturedRuns {
public:
    /// `signals` must catch SIGCHLD. Any other throws `Interrupted` out of a run.
    explicit CapturedRuns(SignalCatcher& signals) : signals_(signals) {}

    /// A name that several of its processes have is numbered in the order of their ends. Throws `Error`.
    CapturedRun run(const std::vector<std::string>& command, Environment environment,
                    std::optional<Nanoseconds> timeout = {});

private:
    CapturedRun execute(const std::vector<std::string>& command, const Environment& environment,
                        std::optional<Nanoseconds> timeout);
    bool wait_for(ChildProcess& child, std::uint64_t deadline);

    SignalCatcher& signals_;
    TemporaryFolder folder_;
};

} // namespace clgauge::detail
