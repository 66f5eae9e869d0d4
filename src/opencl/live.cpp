// Passes the requests of instruments and the Framework on to the recorder that is linked into this program.
#include "opencl/live.hpp"

#include "opencl/devices.hpp"
#include "opencl/errors.hpp"
#include "opencl/hooks/timed_call.hpp"
#include "opencl/windows.hpp"
#include "record/region_tap.hpp"

#include <clgauge/queues.hpp>

namespace clgauge::detail {

namespace {

// This priority makes it run before the program's own static initialisers.
[[gnu::constructor(101)]] void announce_own_regions() {
    announce_regions();
}

thread_local bool makes_process_windows = false;
thread_local bool leaves_driver_alone = false;

class LiveSource : public ActivitySource {
public:
    LiveSource(std::uint32_t wanted, const Settings& settings) : window_{wanted, settings, makes_process_windows} {}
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
    auto* const recorder = new Recorder{own_settings, false};
    recorder->queues.switch_our_flags(false);
    return recorder;
}

WholeProcessScope::WholeProcessScope() : before_(std::exchange(makes_process_windows, true)) {}

WholeProcessScope::~WholeProcessScope() {
    makes_process_windows = before_;
}

bool WholeProcessScope::is_in_force() {
    return makes_process_windows;
}

DriverLeftAlone::DriverLeftAlone() : before_(std::exchange(leaves_driver_alone, true)) {}

DriverLeftAlone::~DriverLeftAlone() {
    leaves_driver_alone = before_;
}

bool is_recording() {
    Windows* const windows = Windows::if_created();
    return windows != nullptr && windows->any_wants(wants::commands | wants::calls);
}

PausedRecording::PausedRecording() : has_paused_(is_recording()) {
    if (has_paused_) {
        Windows::instance().pause();
    }
}

PausedRecording::~PausedRecording() {
    if (has_paused_) {
        const char* const loss =
            "the commands of those calls in which a repeated body's wall time or energy was measured are not timed";
        Windows::instance().resume(used_devices().empty() ? std::nullopt : std::optional<std::string>{loss});
    }
}

EventUses take_event_uses() {
    Windows* const windows = Windows::if_created();
    return windows != nullptr ? windows->take_events() : EventUses{};
}

std::unique_ptr<ActivitySource> live_source(std::uint32_t wanted, const Settings& settings) {
    if (!leaves_driver_alone && all_platforms().empty()) {
        throw Unavailable{
            "there is no OpenCL platform. Install your device's driver, or PoCL (pocl-opencl-icd) to run on the CPU."};
    }
    if (const std::optional<std::string> problem = hook_problem()) {
        throw Unavailable{*problem};
    }
    return unchecked_live_source(wanted, settings);
}

void collect_finished_commands() {
    Recorder::instance().queues.for_each_lane([](Lane& lane) {
        if (lane.has_events()) {
            lane.collect(Lane::Effort::quick);
        }
    });
}

std::unique_ptr<ActivitySource> unchecked_live_source(std::uint32_t wanted, const Settings& settings) {
    if ((wanted & wants::commands) != 0) {
        own_settings.profile = true;
        own_settings.seed = settings.seed;
        region_listeners |= region_flag::names_listener; // It stays set, since a region may begin before a window.
    }
    return std::make_unique<LiveSource>(wanted, settings);
}

void start_adding_profiling() {
    own_settings.profile = true;
}

bool is_adding_profiling() {
    return own_settings.profile;
}

void stop_adding_profiling() {
    own_settings.profile = (own_settings.wants & wants::commands) != 0;
}

Builds take_builds() {
    return Recorder::instance().kernels.take_builds();
}

bool has_rejections() {
    return Recorder::instance().has_rejections();
}

std::optional<Rejection> take_rejections() {
    const ledger::Rejections rejections = Recorder::instance().take_rejections();
    const bool blames_work_group_size =
        rejections.code == CL_INVALID_WORK_GROUP_SIZE || rejections.code == CL_INVALID_WORK_ITEM_SIZE;
    return rejections.count != 0 ? std::optional{Rejection{describe(rejections), blames_work_group_size}}
                                 : std::nullopt;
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
    if (loaded_opencl_library() == nullptr || Recorder::hooks_are_live()) {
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
    Windows* const windows = Windows::if_created();
    // Commands that go past our hooks leave no mark on their queue.
    const cl_int status = recorder.queues.wait(recorder.has_blind_spot(ledger::blind_spot::hides_commands),
                                               windows != nullptr ? windows->other_threads() : ThreadTags{});
    if (status != CL_SUCCESS) {
        recorder.rejected(Function::clFinish, status, nullptr);
    }
}
