// Every flag, once, with the programs that take it.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// The kinds of program that read flags. Those from `run` on also take a command, and those from `compare` on files.
enum class ProgramKind : unsigned {
    cases = 1,
    tests = 2,
    session = 4,
    devices = 8,
    rails = 16,
    run = 32,
    ab = 64,
    tune = 128,
    compare = 256,
    report = 512,
    merge = 1024
};

struct Flag {
    const char* group;
    std::string name;  ///< with its dashes
    const char* value; ///< what the help calls it; null for a switch
    const char* help;
    unsigned program_kinds;
    void (*apply)(Options& options, const std::string& value);
    bool repeats = false; ///< each value counts, not only the last
};

std::vector<Flag> flags_of(ProgramKind program_kind);

} // namespace clgauge::detail
