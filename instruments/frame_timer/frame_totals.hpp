// The statistics of frames that are over, in bounded memory.
#pragma once

#include "instruments/durations.hpp"
#include "instruments/frame_timer/frame.hpp"

#include <clgauge/measurements_map.hpp>
#include <clgauge/settings.hpp>

namespace clgauge::detail {

/// When every `stride`th frame was complete.
struct FrameMarks {
    std::vector<std::uint64_t> times;
    std::uint64_t stride = 1;
};

struct FrameTotals {
    struct Stage {
        Durations host, device, waiting;
        bool has_commands = false;
        double offsets = 0; ///< from the frames' begins, summed
    };

    /// For each stage, a bit for each stage that is inside it, and for itself.
    using Nesting = std::vector<std::uint64_t>;

    void add(const Frame& frame, const Nesting& nesting, std::optional<Nanoseconds> deadline);
    void add_keys(MeasurementsMap& map, const std::vector<std::string>& names,
                  std::optional<Nanoseconds> deadline) const;

    std::uint64_t whole = 0;
    std::uint64_t missed = 0;
    std::uint64_t untimed = 0; ///< for lack of a command's time
    std::uint64_t late = 0;
    std::uint64_t unfinished = 0;
    std::uint64_t short_of_launches = 0; ///< of the kernel that marks frames
    std::uint64_t lost = 0;
    int lost_before = -1; ///< a stage
    int rare_end = -1;
    std::uint64_t ids_at_edges = 0; ///< not heard of, perhaps only because measuring began or ended

    Durations latencies;
    std::vector<Stage> stages;
    FrameMarks marks;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> worst; ///< for each of the marks, a begin and a latency

    // Between the ends of frames of one iteration.
    std::uint32_t iteration = UINT32_MAX;
    std::uint64_t last_end = 0;
    std::uint64_t steps = 0;
    std::uint64_t steps_ns = 0;
};

} // namespace clgauge::detail
