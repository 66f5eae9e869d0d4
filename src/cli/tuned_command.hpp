// Measures a command at one point after another, by filling in the placeholders in its arguments.
#pragma once

#include "cli/captured_runs.hpp"
#include "cli/command_code.hpp"
#include "results/masked_values.hpp"
#include "tune/tuner.hpp"

namespace clgauge::detail {

class TunedCommand {
public:
    /// Throws `Error` unless there is a parameter, and each has a placeholder and is declared once.
    explicit TunedCommand(const Options& options);

    const std::vector<Axis>& axes() const { return axes_; }
    Evaluation evaluate(const Coordinates& point, const TrialLimits& limits);
    const std::vector<DeviceDescription>& devices() const { return devices_; }

private:
    void add_axis(const Override& parameter);
    std::vector<std::string> command_at(const Coordinates& point) const;

    const Options& options_;
    Objective objective_;
    std::vector<Axis> axes_;
    std::string unmasked_code_;
    MaskedValues masks_; ///< The axes have their secrets masked, and this gives them back.
    std::string code_;
    std::vector<DeviceDescription> devices_;
    SignalCatcher signals_{{SIGINT, SIGTERM, SIGHUP, SIGCHLD}};
    CapturedRuns runs_{signals_};
    CommandCode command_code_{runs_};
};

} // namespace clgauge::detail
