// One side of `clgauge ab`: a command that is run again and again, and told what to do through its environment.
#pragma once

#include "framework/options.hpp"
#include "os/child_process.hpp"
#include "os/signals.hpp"
#include "os/temporary_folder.hpp"

namespace clgauge::detail {

using Environment = std::map<std::string, std::string>;

class Contender {
public:
    struct Run {
        Ending ending;
        Context context;
        std::vector<TestResult> tests;
        std::string last_words; ///< the end of what it printed
    };

    /// `signals` must catch SIGCHLD. Any other throws `Interrupted` out of a run.
    Contender(std::vector<std::string> command, SignalCatcher& signals);

    /// The parts that can run alone: each test of a ctest command, or else the whole.
    std::size_t units() const { return units_.size(); }

    const std::string& name_of(std::size_t unit) const { return units_[unit].name; }

    /// A name that several of its processes have is numbered in the order of their ends. Throws `Error`.
    Run run(std::size_t unit, Environment environment);

private:
    struct Unit {
        std::string name;
        std::vector<std::string> command;
    };

    std::pair<Ending, std::string> execute(const std::vector<std::string>& command, const Environment& environment);
    void list_ctests(const std::vector<std::string>& command);

    SignalCatcher& signals_;
    TemporaryFolder folder_;
    std::vector<Unit> units_;
};

} // namespace clgauge::detail
