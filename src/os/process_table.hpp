// What /proc says of other processes.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clgauge::detail {

struct LiveProcess {
    int id = 0;
    int parent = 0;
    bool is_asleep = false; ///< it waits for something or is stopped, so it is not on its way out
    std::string short_name;

    /// As `program_name` gives it.
    std::string name() const;
};

/// Empty if it has ended, even if nobody has waited for it yet.
std::optional<LiveProcess> live_process(int id);

/// This process's children, theirs and so on, without the `excepted` ones and their descendants.
std::vector<LiveProcess> live_descendants(const std::set<int>& excepted);

} // namespace clgauge::detail
