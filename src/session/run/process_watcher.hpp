// Hears of a program's processes and stamps their ends, in a thread that does nothing else.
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
        Mapping block; ///< empty if the process had no room for one
        std::uint64_t heard = 0;
    };
    struct NewJournal {
        Mapping block;
    };
    struct End {
        std::uint64_t time = 0;  ///< steady ns
        std::uint64_t doubt = 0; ///< how much earlier it may have been, if we were stopped and it left no stamp
    };
    struct News {
        int process = 0;
        std::variant<NewLedger, NewJournal, End> what;
    };

    /// The program's end is among the news, whether it sends a ledger or not. `start` is a time at which it was alive.
    ProcessWatcher(MeetingPoint& meeting_point, int program, std::uint64_t start);
    ~ProcessWatcher();
    ProcessWatcher(const ProcessWatcher&) = delete;
    ProcessWatcher& operator=(const ProcessWatcher&) = delete;

    /// It is readable when there is news.
    int descriptor() const { return has_news_.descriptor(); }
    /// Returns the news in order. A process's end comes after all its letters.
    std::vector<News> take();
    /// Makes the news whole up to this moment.
    void catch_up();

private:
    struct Watch {
        ProcessWatch handle;
        std::uint64_t seen_alive = 0;
        std::optional<std::uint32_t> ticket = {};
    };

    void watch();
    void look();
    void admit(const Mailbox::Letter& letter, std::uint64_t now);
    void end(int process, std::uint64_t now);

    MeetingPoint& meeting_point_;
    int program_;
    Wakeup has_news_;
    Wakeup has_changed_;

    std::mutex mutex_;
    std::map<int, Watch> watches_;
    std::vector<News> news_;
    std::uint64_t last_look_;
    bool is_stopping_ = false;
    std::thread thread_;
};

} // namespace clgauge::detail
