// Owns the journal of this process, and passes its events to the sinks that have subscribed.
#include "opencl/subscription.hpp"

#include "opencl/recorder.hpp"
#include "os/signals.hpp"
#include "record/journal_reader.hpp"

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

struct JournalHub {
    std::mutex mutex;
    std::optional<JournalReader> reader;
    JournalReader::Sinks sinks;

    std::size_t drain() { return reader ? reader->drain(sinks) : 0; }
};

JournalHub& hub() {
    static auto* const kept = new JournalHub; // It is never freed, since threads write to the journal until the end.
    return *kept;
}

} // namespace

Journal* make_journal() {
    Mapping block = Mapping::anonymous(Journal::block_size());
    if (!block) {
        return nullptr;
    }
    auto* const made = new Journal{std::move(block), [] { drain_own_journal(); }};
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
    : thread_(thread_without_signals("clgauge pump", [this, tick = std::move(tick)] {
          std::uint64_t next_tick = steady_ns_after(100ms);
          for (Nanoseconds rest{};; rest = drain_own_journal()) {
              if (std::unique_lock guard{mutex_}; stop_asked_.wait_for(guard, rest, [&] { return stopping_; })) {
                  return;
              }
              if (steady_ns() >= next_tick) {
                  collect_finished_commands();
                  drain_own_journal();
                  tick();
                  next_tick = steady_ns_after(100ms);
              }
          }
      })) {}

JournalPump::~JournalPump() {
    {
        const std::lock_guard guard{mutex_};
        stopping_ = true;
    }
    stop_asked_.notify_one();
    thread_.join();
}

} // namespace clgauge::detail
