// Connects a preloaded process to `clgauge run`.
#pragma once

#include "os/descriptor.hpp"
#include "session/run/roster.hpp"

namespace clgauge::detail {

/// It is made as the process starts, since the program may then clear its environment, or give up its rights.
class ToolLink {
public:
    static ToolLink& instance();

    /// Returns null if the tool has ended, or was out of reach from the start.
    Roster* roster() const { return roster_ != nullptr && !roster_->is_over ? roster_ : nullptr; }
    /// Returns the value of `Roster::variable`.
    const char* address() const { return address_.data(); }
    /// Returns whether a program that this process starts now can map the roster too.
    bool can_be_passed_on() const;
    /// Returns steady ns. For a forked child, that is the time of the fork.
    std::uint64_t process_start() const { return process_start_; }

    /// It never waits. If the tool cannot take the ledger, the roster names this process as unfollowed.
    void send_ledger(const Descriptor& file);
    bool send_journal(const Descriptor& file) const;

    /// Notes the time of exit in the roster. It is safe in a signal handler, and after vfork.
    void stamp_exit() const;

private:
    ToolLink();
    bool send(std::uint32_t number, const Descriptor& file) const;

    std::uint64_t process_start_ = steady_ns();
    std::array<char, 256> address_{};
    std::optional<ToolFile> roster_file_;
    Roster* roster_ = nullptr;
    std::atomic<std::uint32_t> ticket_{0};
    std::atomic<int> ticket_holder_{0}; ///< Children inherit the ticket, but only this process may use it.
};

} // namespace clgauge::detail
