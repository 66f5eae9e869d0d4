// Keeps the windows, which are the stretches of time for which instruments have asked this process to record.
#pragma once

#include "os/per_process.hpp"
#include "record/activity.hpp"
#include "record/ledger.hpp"

#include <clgauge/settings.hpp>

#include <memory>

namespace clgauge::detail {

/// These settings steer the recorder that is linked into this program.
inline ledger::RecordingSettings own_settings;

struct Window {
    std::uint32_t wanted = 0;
    Settings settings;
    bool covers_all_threads = false; ///< If false, it leaves out the commands of other threads that have a window open.
    std::shared_ptr<Activity> activity = {};
    ledger::Memory memory = {};
    ThreadTag opener{};
    bool is_paused = false;
};

/// Any number of windows may be open at once.
class Windows {
public:
    static Windows& instance();
    /// Returns null while no window has ever been opened.
    static Windows* if_created() { return PerProcess<Windows>::if_created(); }

    void open(Window& window);
    void close(Window& window);

    /// Closes every window, since the program is ending. One of its threads may have been stopped inside a hook or
    /// the driver, so the commands that cannot be read within a second stay unmeasured.
    void close_all();
    /// Returns whether `close_all` has met a lock that is held for good.
    bool is_stuck() const { return is_stuck_; }

    /// Until `resume`, the windows that are open now record nothing that would slow a call.
    void pause();
    /// `loss` says what the paused windows lack, if anything.
    void resume(const std::optional<std::string>& loss);

    /// Returns whether an open window wants one of those bits, and none of `unless`.
    bool any_wants(std::uint32_t bits, std::uint32_t unless = 0);
    /// Returns the other threads that have a window of their own open.
    ThreadTags other_threads();
    /// Returns the events that were used inside windows since the last call.
    EventUses take_events();

private:
    static Mapping new_block();
    static ThreadTags openers_of(const std::vector<Window*>& windows, ThreadTag except);
    void configure_recorder(const std::vector<Window*>& windows);
    void hand_over(const Ledger& ledger, std::uint64_t until);
    void change_to(std::vector<Window*> next, std::uint64_t now, ThreadTag cause);

    std::mutex mutex_;
    std::vector<Window*> open_;
    std::atomic<bool> has_openers_{false};
    std::atomic<bool> is_stuck_{false};
    std::uint32_t tags_given_ = 0;
    EventUses events_;
    std::unique_ptr<Ledger> current_ = std::make_unique<Ledger>(new_block());
    std::unique_ptr<Ledger> spare_ = std::make_unique<Ledger>(new_block());
};

} // namespace clgauge::detail
