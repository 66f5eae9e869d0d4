// Changes the ledger whenever a window opens or closes, and hands what the old one holds to the open windows.
#include "opencl/windows.hpp"

#include "opencl/recorder.hpp"
#include "os/signals.hpp"
#include "record/ledger_reader.hpp"

#include <cstring>
#include <future>
#include <pthread.h>

namespace clgauge::detail {

Windows& Windows::instance() {
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
        own_settings.wants = 0; // A forked child has none of its parent's windows.
        region_listeners &= ~region_flag::own_listener;
    });
    Recorder::instance(); // In a forked child this may open windows, so it must not first happen under our lock.
    return PerProcess<Windows>::instance();
}

Mapping Windows::new_block() {
    Mapping block = Mapping::anonymous(affordable_size(Ledger::usual_size, Ledger::least_size));
    if (!block) {
        throw Error{"cannot reserve address space for the record of OpenCL calls: " + last_os_error()};
    }
    // The first pages are touched now, so that no page fault of ours lands in the first iteration's wall time.
    std::memset(block.data(), 0, Ledger::least_size / 2);
    return block;
}

void Windows::open(Window& window) {
    const std::lock_guard guard{mutex_};
    const std::uint64_t now = steady_ns();
    if (!window.covers_all_threads && own_thread_tag == ThreadTag{}) {
        own_thread_tag = ThreadTag{++tags_given_};
    }
    window.opener = window.covers_all_threads ? ThreadTag{} : own_thread_tag;
    window.is_paused = false;
    window.activity = std::make_shared<Activity>();
    if ((window.wanted & wants::memory) != 0) {
        Recorder::instance().memory.open(window.memory = {});
    }
    std::vector<Window*> next = open_;
    next.push_back(&window);
    change_to(std::move(next), now, window.opener);
}

void Windows::close(Window& window) {
    const std::uint64_t now = steady_ns();
    const std::lock_guard guard{mutex_};
    std::vector<Window*> next = open_;
    next.erase(std::remove(next.begin(), next.end(), &window), next.end());
    if (next.size() == open_.size()) {
        return; // It was closed with all others, or opened before a fork.
    }
    change_to(std::move(next), now, window.opener);
    Recorder::instance().memory.close(window.memory);
    window.activity->memory = window.memory;
}

void Windows::close_all() {
    const std::uint64_t now = steady_ns();
    const std::lock_guard guard{mutex_};
    if (open_.empty()) {
        return;
    }
    Recorder& recorder = Recorder::instance();
    recorder.take_over_exit();
    own_settings.wants = 0;
    region_listeners &= ~region_flag::own_listener;
    const auto detach_ledger = std::make_shared<std::packaged_task<void()>>([&recorder, now, windows = open_] {
        recorder.queues.for_each_lane([](Lane& lane) { lane.collect(Lane::Effort::quick); });
        recorder.switch_to(nullptr, now);
        for (Window* window : windows) {
            recorder.memory.close(window->memory);
        }
    });
    const std::future<void> detached = detach_ledger->get_future();
    thread_without_signals("clgauge collect", [detach_ledger] { (*detach_ledger)(); }).detach();
    is_stuck_ = detached.wait_for(std::chrono::seconds{1}) == std::future_status::timeout;
    // A ledger can be read while it is half written, as `clgauge run` reads that of a process that was killed.
    hand_over(*current_, is_stuck_ ? now : 0);
    for (Window* window : std::exchange(open_, {})) {
        window->activity->memory = window->memory;
    }
    has_openers_ = false;
}

void Windows::pause() {
    const std::lock_guard guard{mutex_};
    for (Window* window : open_) {
        window->is_paused = window->opener == ThreadTag{} || window->opener == own_thread_tag;
    }
    change_to(open_, steady_ns(), own_thread_tag);
}

void Windows::resume(const std::optional<std::string>& loss) {
    const std::lock_guard guard{mutex_};
    for (Window* window : open_) {
        if (std::exchange(window->is_paused, false) && loss) {
            window->activity->unseen_work.insert(*loss);
        }
    }
    change_to(open_, steady_ns(), own_thread_tag);
}

bool Windows::any_wants(std::uint32_t bits, std::uint32_t unless) {
    const std::lock_guard guard{mutex_};
    return std::any_of(open_.begin(), open_.end(), [&](const Window* window) {
        return (window->wanted & bits) != 0 && (window->wanted & unless) == 0;
    });
}

ThreadTags Windows::openers_of(const std::vector<Window*>& windows, ThreadTag except) {
    ThreadTags openers;
    for (const Window* window : windows) {
        if (window->opener != ThreadTag{} && window->opener != except && !openers.has(window->opener)) {
            openers.push_back(window->opener);
        }
    }
    return openers;
}

ThreadTags Windows::other_threads() {
    if (!has_openers_.load(std::memory_order_relaxed)) {
        return {};
    }
    const std::lock_guard guard{mutex_};
    return openers_of(open_, own_thread_tag);
}

EventUses Windows::take_events() {
    const std::lock_guard guard{mutex_};
    return std::exchange(events_, {});
}

void Windows::configure_recorder(const std::vector<Window*>& windows) {
    std::uint32_t wanted = 0;
    std::uint32_t sample = UINT32_MAX;
    std::string_view frame_kernel;
    for (const Window* window : windows) {
        if (window->is_paused) {
            wanted |= window->wanted & wants::memory; // Otherwise what is freed meanwhile would look leaked.
            continue;
        }
        wanted |= window->wanted;
        if (const std::string& marker = window->settings.frame_kernel;
            !marker.empty() && (window->wanted & wants::regions) != 0) {
            wanted |= wants::timeline;
            frame_kernel = marker;
        }
        if ((window->wanted & wants::commands) != 0) {
            sample = std::min(sample, window->settings.sample);
            own_settings.seed = window->settings.seed;
        }
    }
    own_settings.sample = sample;
    if (frame_kernel != own_settings.frame_kernel.data()) {
        own_settings.frame_kernel = {};
        frame_kernel.copy(own_settings.frame_kernel.data(), own_settings.frame_kernel.size() - 1);
    }
    Recorder& recorder = Recorder::instance();
    if ((wanted & wants::commands) != 0) {
        recorder.queues.switch_our_flags(true); // This comes first, so that every counted command has stamps.
    }
    own_settings.wants = wanted;
    if ((wanted & wants::regions) != 0) {
        region_listeners |= region_flag::own_listener;
    } else {
        region_listeners &= ~region_flag::own_listener;
    }
    recorder.set_eager((wanted & wants::timeline) != 0);
}

void Windows::hand_over(const Ledger& ledger, std::uint64_t until) {
    const Activity recorded = read_ledger(ledger.block(), until);
    for (const auto& [device, use] : recorded.events) {
        events_[device].add(use);
    }
    for (Window* window : open_) {
        if (const ThreadTags others = window->covers_all_threads ? ThreadTags{} : openers_of(open_, window->opener);
            others.empty()) {
            window->activity->append(recorded);
        } else {
            window->activity->append(read_ledger(ledger.block(), until, others));
        }
    }
}

void Windows::change_to(std::vector<Window*> next, std::uint64_t now, ThreadTag cause) {
    configure_recorder(next);
    Recorder& recorder = Recorder::instance();
    std::swap(current_, spare_);
    current_->clear();
    // Each start of a `Profiler` brings a new ledger, whose first stacks would land in the times that it measures.
    current_->takes_stacks = recorder.wants(wants::stacks) && openers_of(next, ThreadTag{}).empty();
    // One thread's start or stop must not cut off the commands that another thread's window is waiting for.
    recorder.switch_to(next.empty() ? nullptr : current_.get(), now,
                       cause != ThreadTag{} ? openers_of(open_, cause) : ThreadTags{});
    if (!recorder.wants(wants::commands)) {
        recorder.queues.switch_our_flags(false); // This comes last, as some drivers give stamps only while it is on.
    }
    if (!open_.empty()) {
        hand_over(*spare_, 0);
    }
    open_ = std::move(next);
    has_openers_ = !openers_of(open_, ThreadTag{}).empty();
    recorder.host.restart(steady_ns());
}

} // namespace clgauge::detail
