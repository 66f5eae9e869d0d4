// Makes the totals of whole programs one case on both sides, whatever the programs and their processes are called.
#pragma once

#include "compare/evidence.hpp"

namespace clgauge::detail {

/// Returns whether this is the wall time of the one process that used OpenCL, beside that of the program around it.
bool is_time_of_wrapped_process(const Details& details);

/// In both calls, `tests` are those of one run.
class ProgramMatcher {
public:
    void learn(Side side, const std::vector<TestResult>& tests);

    /// Gives each program's totals the name that they are compared under, and the wall time of the whole program.
    /// Call it once both sides have been learned.
    void align(Side side, std::vector<TestResult>& tests) const;

private:
    using TestNames = std::set<std::string>;

    std::optional<std::string> common_name(Side side, const std::string& program) const;

    std::array<std::map<std::string, TestNames>, 2> programs_; ///< It holds the names that each program's totals had.
};

} // namespace clgauge::detail
