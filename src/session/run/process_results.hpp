// Turns the recordings of a program's processes into tests.
#pragma once

#include "session/program_result.hpp"
#include "session/run/observer.hpp"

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
    std::uint64_t end_doubt = 0;      ///< how much earlier than `now` it may have ended
    std::set<std::string> unfollowed; ///< a sentence for each program that could not be followed
    std::set<std::string> survivors;  ///< the names of the descendants that went on after it
};

/// One for each process that used OpenCL, led by their sum; or one for the program, if none did.
std::vector<TestResult> program_results(const ProgramRun& run, std::vector<Recording> recordings,
                                        const std::vector<InstrumentChoice>& instruments);

} // namespace clgauge::detail
