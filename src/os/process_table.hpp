// Reads what /proc says of other processes.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clgauge::detail {

struct LiveProcess {
    int id = 0;
    int parent = 0;
    bool is_asleep = false; ///< It waits for something or is stopped, so it is not about to exit.
    std::string short_name;
    std::uint64_t start_ticks = 0; ///< It began so many clock ticks after the boot.

    std::string name() const;
    /// It may be too long by one tick, which is 10 ms.
    std::chrono::nanoseconds age() const;
};

/// Returns nothing if the process has ended, even if nobody has waited for it yet.
std::optional<LiveProcess> live_process(int id);

/// Returns this process's children, theirs and so on, without the `excepted` ones and their descendants.
std::vector<LiveProcess> live_descendants(const std::set<int>& excepted);

} // namespace clgauge::detail
