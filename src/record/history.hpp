// Holds the order and the times of a process's commands, as they were read out of its queues' trails.
#pragma once

#include "os/mapping.hpp"
#include "record/command.hpp"

#include <memory>
#include <string>
#include <vector>

namespace clgauge::detail {

/// Stands for one kernel, whatever its shape and region, or for one kind of transfer, on one queue.
struct CommandType {
    CommandKind kind = CommandKind::kernel;
    std::string name;
    std::uint64_t reach = 0;    ///< The queue had so many commands with the last of this type.
    std::uint64_t last_end = 0; ///< That one ended at this steady time.
};

struct PastCommand {
    std::uint64_t time = 0;  ///< It started at about this steady time.
    std::uint64_t stamp = 0; ///< It started at this time of the device's. It is 0 if the command was not timed.
    double ns = 0;
};

/// Holds commands that followed each other on a queue.
struct Passage {
    std::uint64_t position = 0;       ///< So many commands of the queue came before it.
    std::vector<std::uint32_t> types; ///< For each command, this has its index in `QueueHistory::types`.
    std::vector<PastCommand> commands;

    std::uint64_t end() const { return position + types.size(); }
};

struct QueueHistory {
    std::uint32_t device = 0; ///< The queues of one device have the same number.
    std::vector<CommandType> types;
    std::vector<Passage> passages; ///< They are in order. The commands between them were not kept.
};

struct History {
    std::uint64_t process_start = 0; ///< It is in steady ns, and is 0 in a `Session`.
    std::vector<QueueHistory> queues;
};

/// Returns null if no queue has a trail, and no queues if a trail is cut or damaged. `read_ledger` checks the tallies
/// first.
std::shared_ptr<const History> read_history(const Mapping& block);

/// The histories of two ledgers or processes do not join, so together they give one with no queues.
inline std::shared_ptr<const History> both_histories(const std::shared_ptr<const History>& a,
                                                     const std::shared_ptr<const History>& b) {
    return a == nullptr ? b : b == nullptr ? a : std::make_shared<const History>();
}

} // namespace clgauge::detail
