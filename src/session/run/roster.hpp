// Defines what `clgauge run` shares with all the processes of its program, in a file that each maps as it starts.
//
// Nothing here allocates or locks, so a child may use it between vfork and exec.
#pragma once

#include "record/ledger_layout.hpp"

#include <climits>
#include <optional>
#include <string_view>

namespace clgauge::detail {

/// Locates one of the tool's files. If its folder has been emptied, the tool's descriptor in /proc still leads to it.
struct ToolFile {
    std::array<char, PATH_MAX> path{};
    std::array<char, 48> descriptor_path{};
    std::uint64_t inode = 0; ///< After the tool's end, either path may lead to another file.

    /// Returns a path by which this process has that `access` to the file, or null.
    const char* find(int access_mode) const;

    /// Reads `inode:descriptor_path:path`.
    static std::optional<ToolFile> parse(std::string_view text);
};

/// Says why a program is not followed.
enum class Obstacle : std::uint8_t {
    is_static,
    is_privileged,
    is_foreign,
    is_unreadable,
    out_of_reach,
    other_run,
    mailbox_full
};

/// Lists the programs that ran without being recorded.
class Unfollowed {
public:
    struct Entry {
        std::atomic<std::uint64_t> key{0};
        std::atomic<std::uint32_t> count{0}; ///< A caller whose exec has failed takes its 1 off again.
        Obstacle obstacle{};
        std::array<char, 67> name{};
    };

    /// Counts the program, and returns the counter that it used.
    std::atomic<std::uint32_t>& add(std::string_view name, Obstacle obstacle);

    std::array<Entry, 64> entries;
    std::atomic<std::uint32_t> others{0}; ///< This many programs found no room in `entries`.
};

/// A process notes here when it began to exit. The tool needs that if it was stopped at the time.
struct ExitStamp {
    std::atomic<std::uint32_t> ticket{0};
    std::atomic<std::uint64_t> time{0}; ///< It is in steady ns.
};

struct Roster {
    /// This environment variable holds the `ToolFile` of the roster.
    static constexpr const char* variable = "CLGAUGE_DETAIL_RUN";
    /// AddressSanitizer refuses to start behind a preloaded library unless it is told that this is meant.
    static constexpr const char* asan_option = "verify_asan_link_order=0";
    /// A message with a ledger bears its process's ticket, which is above 0. One with a journal bears this number.
    static constexpr std::uint32_t journal_message = 0;

    ledger::RecordingSettings settings;
    std::atomic<bool> is_over{false}; ///< The tool no longer listens.
    ToolFile library;
    ToolFile mailbox;
    Unfollowed unfollowed;

    std::atomic<int> program{0};
    std::atomic<std::uint64_t> program_exit{0};
    std::atomic<std::uint32_t> tickets{0};
    std::array<ExitStamp, 8192> exits; ///< There are more stamps than a full mailbox has messages.

    ExitStamp& exit_of(std::uint32_t ticket) { return exits[ticket % exits.size()]; }
};

} // namespace clgauge::detail
