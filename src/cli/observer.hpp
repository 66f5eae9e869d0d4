// Follows the processes that `clgauge run` has preloaded the recorder into.
#pragma once

#include "cli/process_events.hpp"
#include "os/child_process.hpp"
#include "os/mailbox.hpp"
#include "os/mapping.hpp"
#include "os/temporary_folder.hpp"

#include <list>

namespace clgauge::detail {

/// What one process did. Times are steady ns.
struct Recording {
    std::string name;
    int process = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    bool has_ended = false;
    std::shared_ptr<const Activity> activity; ///< null if it could not be read
    std::string problem;
    MeasurementsMap regions = {};
    MeasurementsMap frames = {};
    FrameMarks frame_marks = {};
};

class Observer {
public:
    /// `trace` may be null. Throws `Error`.
    Observer(Settings settings, TraceFile* trace);
    ~Observer();
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;

    ledger::Orders& orders() { return *reinterpret_cast<ledger::Orders*>(orders_.data()); }

    /// What a process needs in its environment to be observed.
    std::map<std::string, std::string> environment() const;

    /// The program that we started is timed from then, which takes in the loading of its libraries.
    void started(int process, std::uint64_t when);

    /// One of them is readable when `update` has work.
    std::vector<int> descriptors() const;
    /// Returns how long the next call may wait.
    Nanoseconds update();
    void finish_trace();

    /// Processes in the order in which they started; those that still run, as they are now.
    std::vector<Recording> recordings();

private:
    struct Watched {
        Recording recording;
        Mapping block;
        std::optional<ProcessWatch> watch;
        std::unique_ptr<ProcessEvents> events = {};
    };

    bool admit_journal(const Mailbox::Letter& letter);
    void admit(const Mailbox::Letter& letter);
    void read(Watched& process, std::uint64_t now);
    void close(std::list<Watched>::iterator process, std::uint64_t when);

    Settings settings_;
    TraceFile* trace_;
    TemporaryFolder folder_;
    std::string preload_;
    Mapping orders_;
    std::optional<Mailbox> mailbox_;
    std::list<Watched> running_;
    std::vector<Recording> ended_;
    int program_ = 0;
    std::uint64_t program_start_ = 0;
};

} // namespace clgauge::detail
