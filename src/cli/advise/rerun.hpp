// Runs the program once more for an experiment, with its output hidden.
#pragma once

#include "cli/advise/repeated_input.hpp"
#include "cli/captured_runs.hpp"
#include "instruments/recording.hpp"
#include "options/options.hpp"
#include "session/run/signal_relay.hpp"

namespace clgauge::detail {

/// The first three are as in `ledger::RecordingSettings`.
struct RerunSettings {
    bool has_one_queue = false;
    std::uint64_t progress_stride = 1;
    Nanoseconds inspection_limit{};
    Nanoseconds timeout{};
};

struct RerunResult {
    CapturedRun outcome; ///< It has only the ending, and the end of what went to stderr.
    std::vector<Recording> processes = {};
    std::uint64_t wall_ns = 0;
    int interruption = 0; ///< The user has ended the run with this signal.
};

/// `signals` is the first run's, which has stopped and keeps all signals blocked. Throws `Error`.
RerunResult rerun(const Options& options, Experiment experiment, const RerunSettings& settings,
                  const RepeatedInput& input, const SignalRelay& signals);

} // namespace clgauge::detail
