// Learns of a program's processes and notes when they end, in a thread that does nothing else.
#pragma once

#include "os/child_process.hpp"
#include "os/wakeup.hpp"
#include "session/run/meeting_point.hpp"

#include <mutex>
#include <thread>
#include <variant>

namespace clgauge::detail {

class ProcessWatcher {
public:
    struct NewLedger {
        Mapping block; ///< It is empty if the process had no room for a ledger.
        std::uint64_t received = 0;
    };
    struct NewJournal {
        Mapping block;
    };
    struct End {
        std::uint64_t time = 0;  ///< It is in steady ns.
        std::uint64_t doubt = 0; ///< The end may be this much earlier, if we were stopped and it left no exit stamp.
    };
    struct Notification {
        int process = 0;
        std::variant<NewLedger, NewJournal, End> what;
    };

    /// The program's end is reported whether it sends a ledger or not. `start` is a time at which it was alive.
    ProcessWatcher(MeetingPoint& meeting_point, int program, std::uint64_t start);
    ~ProcessWatcher();

    /// The descriptor is readable when `take` has something to return.
    int descriptor() const { return has_notifications_.descriptor(); }
    /// Returns the notifications in order. A process's end comes after all its messages.
    std::vector<Notification> take();
    /// Polls at once, so that `take` returns all that has happened up to this moment.
    void catch_up();

private:
    struct Watch {
        ProcessWatch handle;
        std::uint64_t seen_alive = 0;
        std::optional<std::uint32_t> ticket = {};
    };

    void watch();
    void poll();
    void admit(const Mailbox::Message& message, std::uint64_t now);
    void end(int process, std::uint64_t now);

    MeetingPoint& meeting_point_;
    int program_;
    Wakeup has_notifications_;
    Wakeup has_changed_;

    std::mutex mutex_;
    std::map<int, Watch> watches_;
    std::vector<Notification> notifications_;
    std::uint64_t last_poll_;
    bool is_stopping_ = false;
    std::thread thread_;
};

} // namespace clgauge::detail
