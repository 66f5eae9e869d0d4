// Describes a call stack, as the recorder takes it and a ledger stores it, and finds the user's line in it.
#pragma once

#include "os/mapping.hpp"

#include <clgauge/details.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace clgauge::detail {

/// Stands for a stack in one ledger. Equal stacks have equal ids, but unlike stacks may have the same site.
enum class StackId : std::uint32_t { none };

/// Names a program or a library as it was when it ran.
struct ModuleFile {
    std::string path;
    std::string identity; ///< It is the build id, or else the `file_stamp`. It is empty if neither is known.

    friend bool operator<(const ModuleFile& a, const ModuleFile& b) {
        return std::tie(a.path, a.identity) < std::tie(b.path, b.identity);
    }
};

struct StackFrame {
    const ModuleFile* module = nullptr;
    std::uint64_t address = 0; ///< It lies inside the call instruction, and counts as the module's own file does.
};

struct ScriptLine {
    std::string file;
    std::string function;
    std::uint32_t line = 0; ///< It is 0 if it is not known.
};

struct Stack {
    static constexpr std::size_t most_frames = 64;

    std::vector<StackFrame> frames; ///< The innermost comes first. With a script, they end at its interpreter.
    ScriptLine script;              ///< Its file is empty if the thread runs no Python.
};

/// Orders sites by their place alone, for use as keys.
struct ByPlace {
    bool operator()(const Site& a, const Site& b) const {
        return std::tie(a.file, a.line, a.function, a.module) < std::tie(b.file, b.line, b.function, b.module);
    }
};

} // namespace clgauge::detail
