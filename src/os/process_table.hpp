// Reads what /proc says of other processes.
#pragma once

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

    std::string name() const;
};

/// Returns nothing if the process has ended, even if nobody has waited for it yet.
std::optional<LiveProcess> live_process(int id);

/// Returns this process's children, theirs and so on, without the `excepted` ones and their descendants.
std::vector<LiveProcess> live_descendants(const std::set<int>& excepted);

} // namespace clgauge::detail
