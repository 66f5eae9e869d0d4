// The recorder of this process, as instruments and the Framework use it.
#pragma once

#include "opencl/kernel_catalog.hpp"
#include "record/activity.hpp"

#include <clgauge/detail/activity_instrument.hpp>
#include <clgauge/settings.hpp>

#include <optional>

namespace clgauge::detail {

/// Records `wanted` (bits of `wants`) between each begin and end. Throws `Unavailable`.
std::unique_ptr<ActivitySource> live_source(std::uint32_t wanted, const Settings& settings = {});

/// The same without the checks, for what is of use with no OpenCL too.
std::unique_ptr<ActivitySource> live_window(std::uint32_t wanted, const Settings& settings);
void collect_finished_commands();

/// The sources that this thread makes while one lives hold every thread's commands, as those of a case or a whole
/// program should. Others leave out the threads that are running a `Profiler` of their own.
class WholeProcess {
public:
    WholeProcess();
    ~WholeProcess();
    WholeProcess(const WholeProcess&) = delete;
    WholeProcess& operator=(const WholeProcess&) = delete;

    static bool is_in_force();

private:
    bool before_;
};

/// Whether something that slows OpenCL calls has begun, such as a trace.
bool is_recording();

/// While it lives, what had begun before it slows no call.
class PausedRecording {
public:
    PausedRecording();
    ~PausedRecording();
    PausedRecording(const PausedRecording&) = delete;
    PausedRecording& operator=(const PausedRecording&) = delete;

private:
    bool has_paused_;
};

/// Returns what timing has asked of the drivers since the last call.
EventUses take_event_uses();

/// Leaves new queues as the program asks for them, until an instrument needs their events.
void stop_adding_profiling();
void start_adding_profiling();
bool is_adding_profiling();

struct Rejection {
    std::string message;
    bool is_of_work_group = false;
};

/// What the driver has rejected since the last call.
std::optional<Rejection> take_rejections();
Builds take_builds();
/// The devices that were given a command since the last call.
std::vector<DeviceDescription> take_used_devices();
std::vector<DeviceDescription> used_devices();
std::vector<DeviceDescription> devices_with_queues();

void renew_region_limit();

bool has_used_opencl();
/// Set if the program's calls go past clgauge, so that queues cannot be waited for.
std::optional<std::string> hook_problem();

/// A wait may never end while one is open.
bool has_open_user_events();
/// If one is open, no later wait is for the commands enqueued so far.
void abandon_blocked_queues();

} // namespace clgauge::detail
