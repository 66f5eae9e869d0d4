// Implements `clgauge run`, which measures an unchanged program from outside.
#pragma once

#include "options/options.hpp"
#include "session/run/process_results.hpp"
#include "session/run/signal_relay.hpp"

namespace clgauge::detail {

/// Returns the program's exit code, or dies by the signal that killed it. Throws `Error` if it cannot be started.
int run_program(const Options& options);

/// Takes part in a run that records where each call came from, as `clgauge advise` does.
class RunExtension {
public:
    virtual ~RunExtension() = default;

    virtual void prepare(ledger::RecordingSettings& settings) = 0;
    /// It runs in the child, where it may not allocate or lock.
    virtual void before_exec() const = 0;
    /// This and the next are called for each report.
    virtual void before_results(const ProgramRun& run, std::vector<Recording>& processes) = 0;
    /// `recordings` has that of each result. Returns the signal that has cut the work short, or 0.
    virtual int add_to(std::vector<TestResult>& results, const std::vector<Recording>& recordings,
                       const ProgramRun& run, const SignalRelay& signals) = 0;
};

/// `extension` may be null.
int run_extended(const Options& options, RunExtension* extension);

} // namespace clgauge::detail
