// Holds what a process did in a stretch of time, from which instruments make their keys afterwards.
#pragma once

#include "instruments/frame_timer/frame_log.hpp"
#include "instruments/idle_causes/idle_log.hpp"
#include "instruments/region_timer/region_log.hpp"
#include "os/steady_time.hpp"
#include "record/activity.hpp"
#include "record/steps.hpp"

#include <memory>

namespace clgauge::detail {

/// Its times are in ns of the steady clock.
struct Recording {
    std::string name;
    int process = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    bool has_ended = false;
    std::shared_ptr<const Activity> activity; ///< It is null if it could not be read.
    std::string problem;                      ///< It says why there is no activity.
    MeasurementsMap regions = {};
    MeasurementsMap frames = {};
    FrameMarks frame_marks = {};
    std::uint64_t end_uncertainty = 0; ///< The process may have ended this much earlier.
    std::optional<Nanoseconds> cpu_time = {};
    std::optional<IdleTimes> idle = {};
    std::shared_ptr<const Steps> steps = {}; ///< Only `clgauge advise` keeps them.

    /// Returns the steady time from which the times of its loop count. It needs the activity's history.
    std::uint64_t origin() const {
        return activity->history->process_start != 0 ? std::min(activity->history->process_start, start) : start;
    }

    /// Fills in the regions and frames, and needs the activity. It ends the iteration of its own `region_log`, so that
    /// the caller's can go on.
    void take_keys_from(RegionLog region_log, FrameLog& frame_log) {
        frame_log.check_timers(*activity);
        if (frame_log.is_cut() && !has_ended) {
            region_log.set_running();
        }
        region_log.end_iteration(*activity);
        regions = region_log.keys();
        frames = frame_log.keys();
        frame_marks = frame_log.marks();
    }
};

} // namespace clgauge::detail
