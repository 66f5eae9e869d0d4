// Keeps the statistics of finished frames in bounded memory.
#pragma once

#include "instruments/durations.hpp"
#include "instruments/frame_timer/frame.hpp"
#include "instruments/frame_timer/slowest_frames.hpp"

#include <clgauge/measurements_map.hpp>
#include <clgauge/settings.hpp>

namespace clgauge::detail {

/// Holds the time at which every `stride`th frame was complete.
struct FrameMarks {
    std::vector<std::uint64_t> times;
    std::uint64_t stride = 1;
};

struct FrameTotals {
    struct Stage {
        Durations host, device, waiting;
        bool has_commands = false;
        double offsets = 0; ///< This sums how long after the begin of each frame the stage began.
    };

    /// Holds a word for each stage, with a bit for itself and for each stage that is nested in it.
    using Nesting = std::vector<std::uint64_t>;

    void add(const Frame& frame, const Nesting& nesting, std::optional<Nanoseconds> deadline);
    void add_keys(MeasurementsMap& map, const std::vector<std::string>& names,
                  std::optional<Nanoseconds> deadline) const;

    std::uint64_t whole = 0;
    std::uint64_t missed = 0;
    std::uint64_t untimed = 0; ///< These frames have a command without a time.
    std::uint64_t late = 0;
    std::uint64_t unfinished = 0;
    std::uint64_t short_of_launches = 0; ///< These frames have too few launches of the --frame-kernel.
    std::uint64_t lost = 0;
    int lost_before = -1; ///< The latest lost frame never reached this stage.
    int rare_end = -1;
    std::uint64_t ids_at_edges = 0; ///< These ids may be unseen only because the measuring began or ended.

    Durations latencies;
    std::vector<Stage> stages;
    FrameMarks marks;
    SlowestFrames slowest;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> worst; ///< Each mark has a begin and the worst latency.

    // These give the frame rate, from the steps between the ends of frames within one iteration.
    std::uint32_t iteration = UINT32_MAX;
    std::uint64_t last_end = 0;
    std::uint64_t steps = 0;
    std::uint64_t steps_ns = 0;
};

} // namespace clgauge::detail
