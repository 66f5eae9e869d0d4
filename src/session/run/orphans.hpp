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

    /// Does what init would for those that have ended.
    static void reap(int program);

    /// Returns the names of those that go on after the program. Call it once the program has been waited for.
    std::set<std::string> survivors() const;

private:
    std::set<int> strangers_;
};

} // namespace clgauge::detail
