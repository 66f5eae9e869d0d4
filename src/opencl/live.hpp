// Gives instruments and the Framework access to the recorder of this process.
#pragma once

#include "opencl/kernel_catalog.hpp"
#include "record/activity.hpp"

#include <clgauge/detail/activity_instrument.hpp>
#include <clgauge/settings.hpp>

#include <optional>

namespace clgauge::detail {

/// Records `wanted` (bits of `wants`) between each begin and end. Throws `Unavailable`.
std::unique_ptr<ActivitySource> live_source(std::uint32_t wanted, const Settings& settings = {});

/// Does the same without checking for a platform and live hooks, for what also works with no OpenCL.
std::unique_ptr<ActivitySource> unchecked_live_source(std::uint32_t wanted, const Settings& settings);
void collect_finished_commands();

/// Sources that this thread makes during this object's life record every thread's commands, as a case or a whole
/// program needs. Other sources leave out the threads that are running a `Profiler` of their own.
class WholeProcessScope {
public:
    WholeProcessScope();
    ~WholeProcessScope();
    WholeProcessScope(const WholeProcessScope&) = delete;
    WholeProcessScope& operator=(const WholeProcessScope&) = delete;

    static bool is_in_force();

private:
    bool before_;
};

/// While this object lives, this thread makes sources without looking for a platform. That would start the driver,
/// which then does not work in a child that the program forks.
class DriverLeftAlone {
public:
    DriverLeftAlone();
    ~DriverLeftAlone();
    DriverLeftAlone(const DriverLeftAlone&) = delete;
    DriverLeftAlone& operator=(const DriverLeftAlone&) = delete;

private:
    bool before_;
};

/// Returns whether a recording that slows OpenCL calls, such as a trace, is under way.
bool is_recording();

/// Pauses the recordings that are under way for as long as it lives, so that they slow no call.
class PausedRecording {
public:
    PausedRecording();
    ~PausedRecording();
    PausedRecording(const PausedRecording&) = delete;
    PausedRecording& operator=(const PausedRecording&) = delete;

private:
    bool has_paused_;
};

/// Returns how many events timing has asked of each device since the last call.
EventUses take_event_uses();

/// Leaves new queues as the program asks for them, until an instrument needs their events.
void stop_adding_profiling();
void start_adding_profiling();
bool is_adding_profiling();

struct Rejection {
    std::string message;
    bool blames_work_group_size = false;
};

/// Returns what the driver has rejected since the last call.
std::optional<Rejection> take_rejections();
bool has_rejections();
Builds take_builds();
/// Returns the devices that were given a command since the last call.
std::vector<DeviceDescription> take_used_devices();
std::vector<DeviceDescription> used_devices();
std::vector<DeviceDescription> devices_with_queues();

void renew_region_limit();

bool has_used_opencl();
/// Returns a message if the program's calls go past clgauge, so that its queues cannot be waited for.
std::optional<std::string> hook_problem();

/// A wait may never end while a user event is open.
bool has_open_user_events();
/// If a user event is open, later waits leave out the commands that have been enqueued so far.
void abandon_blocked_queues();

} // namespace clgauge::detail
