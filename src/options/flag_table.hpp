// Every flag, once, with the programs that take it.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// The kinds of program that read flags, as bits.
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

/// Whether the other arguments are for a test framework, or for the program that holds a `Session`.
constexpr bool shares_command_line(ProgramKind kind) {
    return kind == ProgramKind::tests || kind == ProgramKind::session;
}

constexpr bool takes_files(ProgramKind kind) {
    return kind == ProgramKind::compare || kind == ProgramKind::report || kind == ProgramKind::merge;
}

/// Whether it takes files or a command.
constexpr bool takes_operands(ProgramKind kind) {
    return takes_files(kind) || kind == ProgramKind::run || kind == ProgramKind::ab || kind == ProgramKind::tune;
}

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
