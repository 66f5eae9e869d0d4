// Runs one side of `clgauge ab` again and again, and tells it what to do through its environment.
#pragma once

#include "cli/captured_runs.hpp"

namespace clgauge::detail {

class ComparedCommand {
public:
    ComparedCommand(std::vector<std::string> command, SignalCatcher& signals);

    /// A unit is a part that can run alone: each test of a ctest command, or else the whole command.
    std::size_t units() const { return units_.size(); }

    const std::string& name_of(std::size_t unit) const { return units_[unit].name; }

    CapturedRun run(std::size_t unit, const Environment& environment, std::optional<Nanoseconds> timeout) {
        return runs_.run(units_[unit].command, environment, timeout);
    }

private:
    struct Unit {
        std::string name;
        std::vector<std::string> command;
    };

    void list_ctests(const std::vector<std::string>& command);

    CapturedRuns runs_;
    std::vector<Unit> units_;
};

} // namespace clgauge::detail
