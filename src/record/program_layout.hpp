// Lays out what a ledger holds of the programs that were built.
#pragma once

#include "record/ledger_layout.hpp"
#include "record/stack_table.hpp"

namespace clgauge::detail {

/// Says what a program was made from. One that was made in several ways counts as the first of them.
enum class ProgramOrigin : std::uint8_t { source, il, linked, built_in, binary, unknown };

namespace ledger {

struct BuildTime {
    std::uint64_t count = 0;
    std::uint64_t ns = 0;

    void add(const BuildTime& more) { *this = {count + more.count, ns + more.ns}; }
};

/// Counts a program's builds from one stack.
struct BuildStack {
    StackId stack = StackId::none;
    bool has_failed = false;
    std::uint64_t count = 0;
};

/// Counts the builds of one source, or one binary, with one set of options.
struct Program {
    static constexpr std::size_t most = 4096; ///< Further programs share the record that `is_rest`.

    std::uint64_t hash = 0; ///< It is as in `KernelIdentity::program`.
    Text options;
    ProgramOrigin origin = ProgramOrigin::unknown;
    bool is_rest = false;
    bool has_log = false;
    std::uint64_t turn = 0;   ///< Its thread had built this many other programs before.
    std::uint64_t binary = 0; ///< This is a hash of the binary that it was loaded from, or that was read back.
    Text kernels;             ///< Semicolons part the names.
    Text parts;               ///< These are the bytes of the `program_id` of each header or linked part.
    Text code;                ///< This and the log are kept only for --sources-dir.
    Text log;
    BuildTime built;
    BuildTime failed;
    std::array<BuildStack, 8> stacks{};
    Ref<Program> earlier;
};

} // namespace ledger
} // namespace clgauge::detail
