// Turns the recordings of a program's processes into tests.
#pragma once

#include "cli/replay.hpp"

namespace clgauge::detail {

/// Times are steady ns.
struct ProgramRun {
    std::string name;
    int process = 0;
    std::uint64_t start = 0;
    std::uint64_t now = 0;
    std::optional<Ending> ending;
    std::uint64_t from = 0; ///< the window that --skip and --duration give
    std::uint64_t until = never;
};

/// One for each process that used OpenCL, led by their sum; or one for the program, if none did.
std::vector<TestResult> program_results(const ProgramRun& run, std::vector<Recording> recordings,
                                        const std::vector<InstrumentChoice>& instruments);

} // namespace clgauge::detail
