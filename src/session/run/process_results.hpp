// Turns the recordings of a program's processes into tests.
#pragma once

#include "session/program_instruments.hpp"
#include "session/run/observer.hpp"

namespace clgauge::detail {

/// All times are steady ns.
struct ProgramRun {
    std::string name;
    int process = 0;
    std::uint64_t start = 0;
    std::uint64_t now = 0;
    std::optional<ExitStatus> ending;
    std::optional<Nanoseconds> overstayed; ///< We ended the program at this timeout.
    std::uint64_t from = 0;                ///< `from` and `until` are the window that --skip and --duration give.
    std::uint64_t until = never;
    std::uint64_t end_uncertainty = 0; ///< The program may have ended this much earlier than `now`.
    std::set<std::string> unfollowed;  ///< It has a sentence for each program that could not be followed.
    std::set<std::string> survivors;   ///< These are the names of the descendants that outlived the program.
};

/// Returns a test for each process that used OpenCL, led by the sum of several, or one for the program if none did.
/// It leaves in `recordings` that of each test.
std::vector<TestResult> program_results(const ProgramRun& run, std::vector<Recording>& recordings,
                                        const ProgramInstruments& instruments);

} // namespace clgauge::detail
