// Maps the roster, and sends this process's ledger and journal to the tool's mailbox.
#include "preload/tool_link.hpp"

#include "os/mailbox.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// The roster is never unmapped, since threads may call OpenCL until the very end.
Roster* map_roster(const char* path) {
    const Descriptor file{path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1};
    if (!file || lseek(file.number(), 0, SEEK_END) != static_cast<off_t>(sizeof(Roster))) {
        return nullptr;
    }
    void* const address = mmap(nullptr, sizeof(Roster), PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
    return address != MAP_FAILED ? static_cast<Roster*>(address) : nullptr;
}

[[gnu::constructor]] void link_to_tool() {
    ToolLink::instance();
}

[[gnu::destructor]] void stamp_exit_at_unload() {
    ToolLink::instance().stamp_exit();
}

} // namespace

ToolLink& ToolLink::instance() {
    static ToolLink link;
    return link;
}

ToolLink::ToolLink() {
    const int error = errno;
    if (const char* const address = std::getenv(Roster::variable)) {
        std::string_view{address}.copy(address_.data(), address_.size() - 1);
        roster_file_ = ToolFile::parse(address);
    }
    roster_ = roster_file_ ? map_roster(roster_file_->find(R_OK | W_OK)) : nullptr;
    pthread_atfork(nullptr, nullptr, [] { instance().process_start_ = steady_ns(); });
    errno = error;
}

bool ToolLink::can_be_passed_on() const {
    return roster_file_ && roster_file_->find(R_OK | W_OK) != nullptr;
}

bool ToolLink::send(std::uint32_t number, const Descriptor& file) const {
    const char* const path = roster() != nullptr ? roster_->mailbox.find(W_OK) : nullptr;
    return path != nullptr && Mailbox::send(path, number, file);
}

void ToolLink::send_ledger(const Descriptor& file) {
    ticket_ = ++roster_->tickets;
    errno = 0;
    if (send(ticket_, file)) {
        ticket_holder_ = getpid();
    } else {
        const bool is_full = errno == EAGAIN || errno == ETOOMANYREFS;
        roster_->unfollowed.add(program_name(own_command_line()),
                                is_full ? Obstacle::mailbox_full : Obstacle::out_of_reach);
    }
}

bool ToolLink::send_journal(const Descriptor& file) const {
    return send(Roster::journal_message, file);
}

void ToolLink::stamp_exit() const {
    const int process = getpid();
    if (roster_ != nullptr && process == roster_->program) {
        roster_->program_exit = steady_ns();
    }
    if (roster_ != nullptr && process == ticket_holder_) {
        ExitStamp& stamp = roster_->exit_of(ticket_);
        stamp.time = steady_ns();
        stamp.ticket = ticket_.load();
    }
}

} // namespace clgauge::detail
