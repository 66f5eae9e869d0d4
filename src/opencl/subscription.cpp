// Owns the journal of this process, and passes its events to the sinks that have subscribed.
#include "opencl/subscription.hpp"

#include "opencl/recorder.hpp"
#include "opencl/windows.hpp"
#include "os/per_process.hpp"
#include "os/signals.hpp"
#include "record/journal_reader.hpp"

#include <system_error>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

struct JournalHub {
    std::mutex mutex;
    std::optional<JournalReader> reader;
    JournalReader::Sinks sinks;
    std::atomic<int> pumps{0};

    std::size_t drain() { return reader ? reader->drain(sinks) : 0; }
};

JournalHub& hub() {
    return PerProcess<JournalHub>::instance();
}

/// A signal may stop a thread of the program for good, and must not find it halfway through the sinks.
void make_room_in_journal() {
    try {
        if (hub().pumps != 0) {
            thread_without_signals("clgauge drain", [] { drain_own_journal(); }).join();
            return;
        }
    } catch (const std::system_error&) {
        // There is no thread to be had.
    }
    drain_own_journal();
}

} // namespace

Journal* make_journal() {
    Mapping block = Mapping::anonymous(Journal::block_size());
    if (!block) {
        return nullptr;
    }
    auto* const made = new Journal{std::move(block), make_room_in_journal};
    const std::lock_guard guard{hub().mutex};
    hub().reader.emplace(made->block());
    return made;
}

std::unique_lock<std::mutex> hold_sinks() {
    return std::unique_lock{hub().mutex};
}

Nanoseconds drain_own_journal() {
    const std::lock_guard guard{hub().mutex};
    return drain_delay_after(hub().drain());
}

Subscription::Subscription(JournalReader::Sinks sinks, std::uint32_t wanted, const Settings& settings)
    : sinks_(std::move(sinks)), window_(unchecked_live_source(wanted, settings)),
      marks_frames_(!settings.frame_kernel.empty()) {}

Subscription::~Subscription() {
    leave();
}

void Subscription::leave() {
    const std::lock_guard guard{hub().mutex};
    for (Sink* const sink : sinks_) {
        hub().sinks.erase(std::remove(hub().sinks.begin(), hub().sinks.end(), sink), hub().sinks.end());
    }
}

void Subscription::begin() {
    leave();
    Journal* const journal = Recorder::instance().journal(); // It is made now, so that no region pays for that.
    if (journal != nullptr && marks_frames_) {
        journal->restart_marks(!std::exchange(has_begun_, true));
    }
    window_->begin(); // This ends the commands that were still running, before the sink can hear of them.
    const std::lock_guard guard{hub().mutex};
    hub().drain();
    for (Sink* const sink : sinks_) {
        hub().sinks.push_back(sink);
        if (hub().reader) {
            for (const auto& [thread, name] : hub().reader->threads()) {
                sink->thread_named(thread, name);
            }
        }
    }
}

std::shared_ptr<const Activity> Subscription::end() {
    std::shared_ptr<const Activity> activity = window_->end();
    {
        const std::lock_guard guard{hub().mutex};
        if (hub().drain(); hub().reader) {
            hub().reader->release_inputs(hub().sinks);
        }
    }
    leave();
    return activity;
}

JournalPump::JournalPump(std::function<void()> tick)
    : thread_(thread_without_signals("clgauge pump",
                                     [control = control_, tick = std::move(tick)] { run(*control, tick); })) {
    ++hub().pumps;
}

void JournalPump::run(Control& control, const std::function<void()>& tick) {
    std::uint64_t next_tick = steady_ns_after(100ms);
    for (Nanoseconds rest{};; rest = drain_own_journal()) {
        if (std::unique_lock guard{control.mutex};
            control.stop_asked.wait_for(guard, rest, [&] { return control.is_stopping; })) {
            return;
        }
        if (steady_ns() >= next_tick) {
            collect_finished_commands();
            drain_own_journal();
            if (const std::lock_guard guard{control.mutex}; !control.is_stopping) {
                tick();
            }
            next_tick = steady_ns_after(100ms);
        }
    }
}

JournalPump::~JournalPump() {
    --hub().pumps;
    {
        const std::lock_guard guard{control_->mutex};
        control_->is_stopping = true;
    }
    control_->stop_asked.notify_one();
    const Windows* const windows = Windows::if_created();
    windows != nullptr && windows->is_stuck() ? thread_.detach() : thread_.join();
}

} // namespace clgauge::detail
