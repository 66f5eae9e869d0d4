// Declares every flag once, with the kinds of program that take it.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Each kind has a bit of its own, so that a flag can name several.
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
    merge = 1024,
    advise = 2048
};

/// Returns whether other arguments belong to a test framework, or to the program that holds a `Session`.
constexpr bool shares_command_line(ProgramKind kind) {
    return kind == ProgramKind::tests || kind == ProgramKind::session;
}

constexpr bool takes_files(ProgramKind kind) {
    return kind == ProgramKind::compare || kind == ProgramKind::report || kind == ProgramKind::merge;
}

/// Returns whether files or a command follow the flags.
constexpr bool takes_operands(ProgramKind kind) {
    return takes_files(kind) || kind == ProgramKind::run || kind == ProgramKind::advise || kind == ProgramKind::ab ||
           kind == ProgramKind::tune;
}

struct Flag {
    const char* group;
    std::string name;  ///< It includes the dashes.
    const char* value; ///< The help calls the value this. It is null for a switch.
    const char* help;
    unsigned program_kinds;
    void (*apply)(Options& options, const std::string& value);
    bool repeats = false; ///< If the flag is repeated, every value counts and not only the last.
};

std::vector<Flag> flags_of(ProgramKind program_kind);

} // namespace clgauge::detail
