// Keeps track of the processes that a program leaves behind.
#pragma once

#include <set>
#include <string>

namespace clgauge::detail {

/// While it lives, a descendant whose parent ends becomes a child of this process, not of init.
class Orphans {
public:
    /// Children that this process has already are not the program's.
    Orphans();
    ~Orphans();
    Orphans(const Orphans&) = delete;
    Orphans& operator=(const Orphans&) = delete;

    /// Waits for the children that have ended, as init would, but leaves `program` to its owner.
    static void reap(int program);

    /// Returns the names of the descendants that outlive the program. Call it once the program has been waited for.
    std::set<std::string> survivors() const;

    /// Sends the signal to the program and to all its descendants.
    void send_to_all(int signal) const;

private:
    std::set<int> earlier_descendants_;
};

} // namespace clgauge::detail
