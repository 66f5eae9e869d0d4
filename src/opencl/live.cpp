#include "opencl/live.hpp"

#include "opencl/devices.hpp"
#include "opencl/errors.hpp"
#include "opencl/hooks/timed_call.hpp"
#include "opencl/ledger_reader.hpp"

#include <clgauge/queues.hpp>

#include <cstring>
#include <pthread.h>

namespace clgauge::detail {

std::atomic<std::uint32_t> region_listeners{0};

namespace {

ledger::Orders own_orders;

struct Window {
    std::uint32_t wanted = 0;
    Settings settings;
    std::shared_ptr<Activity> activity;
    ledger::Memory memory = {};
};

/// Any number of windows may be open. At each edge the ledger is changed, and the old one goes to all that were open.
class Windows {
public:
    static Windows& instance() {
        static auto* const windows = new Windows; // the recorder points into it, and is never destroyed
        [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
            own_orders.wants = 0; // nothing in the child would read what it recorded
            region_listeners &= ~region_flag::own_listener;
        });
        return *windows;
    }

    void open(Window& window) {
        const std::lock_guard guard{mutex_};
        const std::uint64_t now = steady_ns();
        std::vector<Window*> next = open_;
        next.push_back(&window);
        window.activity = std::make_shared<Activity>();
        if ((window.wanted & wants::memory) != 0) {
            Recorder::instance().memory.open(window.memory = {});
        }
        change_to(std::move(next), now);
    }

    void close(Window& window) {
        const std::uint64_t now = steady_ns();
        const std::lock_guard guard{mutex_};
        std::vector<Window*> next = open_;
        next.erase(std::remove(next.begin(), next.end(), &window), next.end());
        change_to(std::move(next), now);
        Recorder::instance().memory.close(window.memory);
        window.activity->memory = window.memory;
    }

private:
    static Mapping new_block() {
        Mapping block = Mapping::anonymous(Ledger::usual_size);
        if (!block) {
            throw Error{"cannot reserve address space for the record of OpenCL calls: " + last_os_error()};
        }
        // So that no page fault of ours lands in the first iteration's wall time.
        std::memset(block.data(), 0, Ledger::least_size / 2);
        return block;
    }

    void change_to(std::vector<Window*> next, std::uint64_t now) {
        std::uint32_t wanted = 0;
        std::uint32_t sample = UINT32_MAX;
        std::string_view frame_kernel;
        for (const Window* window : next) {
            wanted |= window->wanted;
            if (const std::string& marker = window->settings.frame_kernel;
                !marker.empty() && (window->wanted & wants::regions) != 0) {
                wanted |= wants::timeline;
                frame_kernel = marker;
            }
            if ((window->wanted & wants::commands) != 0) {
                sample = std::min(sample, window->settings.sample);
                own_orders.seed = window->settings.seed;
            }
        }
        own_orders.sample = sample;
        if (frame_kernel != own_orders.frame_kernel.data()) {
            own_orders.frame_kernel = {};
            frame_kernel.copy(own_orders.frame_kernel.data(), own_orders.frame_kernel.size() - 1);
        }
        own_orders.wants = wanted;
        if ((wanted & wants::regions) != 0) {
            region_listeners |= region_flag::own_listener;
        } else {
            region_listeners &= ~region_flag::own_listener;
        }

        Recorder& recorder = Recorder::instance();
        recorder.set_eager((wanted & wants::timeline) != 0);
        std::swap(current_, spare_);
        current_->clear();
        recorder.switch_to(next.empty() ? nullptr : current_.get(), now);
        if (!open_.empty()) {
            const Activity piece = read_ledger(spare_->block(), 0);
            for (Window* window : open_) {
                window->activity->append(piece);
            }
        }
        open_ = std::move(next);
        recorder.host.restart(steady_ns());
    }

    std::mutex mutex_;
    std::vector<Window*> open_;
    std::unique_ptr<Ledger> current_ = std::make_unique<Ledger>(new_block());
    std::unique_ptr<Ledger> spare_ = std::make_unique<Ledger>(new_block());
};

class LiveSource : public ActivitySource {
public:
    LiveSource(std::uint32_t wanted, const Settings& settings) : window_{wanted, settings, nullptr} {}
    LiveSource(const LiveSource&) = delete;
    LiveSource& operator=(const LiveSource&) = delete;
    ~LiveSource() override { close(); }

    void begin() override {
        close();
        Windows::instance().open(window_);
    }

    std::shared_ptr<const Activity> end() override {
        if (window_.activity == nullptr) {
            throw Error{"an OpenCL instrument was stopped without a start"};
        }
        return close();
    }

private:
    std::shared_ptr<const Activity> close() {
        if (window_.activity != nullptr) {
            Windows::instance().close(window_);
        }
        return std::exchange(window_.activity, nullptr);
    }

    Window window_;
};

} // namespace

Recorder* make_recorder() {
    return new Recorder{own_orders, false};
}

std::unique_ptr<ActivitySource> live_source(std::uint32_t wanted, const Settings& settings) {
    if (all_platforms().empty()) {
        throw Unavailable{
            "there is no OpenCL platform. Install your device's driver, or PoCL (pocl-opencl-icd) to run on the CPU."};
    }
    if (const std::optional<std::string> problem = hook_problem()) {
        throw Unavailable{*problem};
    }
    return live_window(wanted, settings);
}

void collect_finished_commands() {
    Recorder::instance().queues.for_each_lane([](Lane& lane) {
        if (lane.has_events()) {
            lane.collect(Lane::Effort::quick);
        }
    });
}

std::unique_ptr<ActivitySource> live_window(std::uint32_t wanted, const Settings& settings) {
    if ((wanted & wants::commands) != 0) {
        own_orders.profile = true;
        own_orders.seed = settings.seed;
        region_listeners |= region_flag::names_listener; // from now on, as a region may begin before a window does
    }
    return std::make_unique<LiveSource>(wanted, settings);
}

void start_adding_profiling() {
    own_orders.profile = true;
}

bool is_adding_profiling() {
    return own_orders.profile;
}

void stop_adding_profiling() {
    own_orders.profile = (own_orders.wants & wants::commands) != 0;
}

Builds take_builds() {
    return Recorder::instance().kernels.take_builds();
}

std::optional<Rejection> take_rejections() {
    const ledger::Rejections rejections = Recorder::instance().take_rejections();
    const bool is_of_work_group =
        rejections.code == CL_INVALID_WORK_GROUP_SIZE || rejections.code == CL_INVALID_WORK_ITEM_SIZE;
    return rejections.count != 0 ? std::optional{Rejection{describe(rejections), is_of_work_group}} : std::nullopt;
}

std::vector<DeviceDescription> take_used_devices() {
    return Recorder::instance().queues.used_devices(true);
}

std::vector<DeviceDescription> used_devices() {
    return Recorder::instance().queues.used_devices(false);
}

std::vector<DeviceDescription> devices_with_queues() {
    std::set<DeviceDescription> devices;
    Recorder::instance().queues.for_each_lane([&](const Lane& lane) {
        if (lane.queue() != nullptr) {
            devices.insert(*lane.device());
        }
    });
    return {devices.begin(), devices.end()};
}

void renew_region_limit() {
    Recorder::instance().regions.renew_limit();
}

bool has_used_opencl() {
    return Recorder::instance().queues.has_lanes();
}

std::optional<std::string> hook_problem() {
    if (loaded_opencl_library().handle == nullptr || Recorder::hooks_are_live()) {
        return std::nullopt;
    }
    return "OpenCL calls do not come through clgauge's hooks. Link clgauge into the executable and leave its cl* and "
           "dlsym symbols exported, or use 'clgauge run'.";
}

bool has_open_user_events() {
    return Recorder::instance().open_user_events > 0;
}

void abandon_blocked_queues() {
    if (has_open_user_events()) {
        Recorder::instance().queues.abandon();
    }
}

} // namespace clgauge::detail

void clgauge::opencl::wait_for_queues() {
    using namespace detail;
    Recorder& recorder = Recorder::instance();
    const TimedCall call{std::nullopt, Phase::waiting};
    // Commands that come by an extension's address leave no mark on their queue.
    const cl_int status = recorder.queues.wait(recorder.has_blind_spot(ledger::blind_spot::extension_commands));
    if (status != CL_SUCCESS) {
        recorder.rejected(Function::clFinish, status, nullptr);
    }
}
