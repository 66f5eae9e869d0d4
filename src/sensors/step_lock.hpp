// Times the updates of a counter that is too slow to poll. It reads no clock.
//
// NVML's counter takes 3 ms of CPU to read, and steps every 100 ms by the GPU's own clock. Once a few reads have found
// the phase, one read in the middle of a period is enough to know which update it holds.
#pragma once

#include "sensors/energy_trace.hpp"

namespace clgauge::detail {

class StepLock {
public:
    explicit StepLock(Nanoseconds period) : period_(static_cast<std::uint64_t>(period.count())) {}

    /// Takes a read that lasted from `start` to `end`, and returns what to add to the trace, if anything.
    std::optional<Observation> take(std::uint64_t start, std::uint64_t end, const Rail::Reading& reading);
    std::uint64_t next_read() const { return next_read_; }

    /// Call this when reads have paused and a new trace begins.
    void restart();

    /// Returns false until it is known whether the counter keeps its period.
    bool is_decided() const { return state_ == State::locked || state_ == State::given_up; }

private:
    enum class State { searching, confirming, locked, given_up };

    void search(std::uint64_t start, std::uint64_t end, double value);
    std::optional<Observation> on_grid(std::uint64_t start, std::uint64_t end, double value);

    std::uint64_t period_;
    State state_ = State::searching;
    std::uint64_t edge_ = 0;       ///< The counter updated at this time, which anchors the grid.
    std::uint64_t last_stamp_ = 0; ///< This is the time of the last observation on the grid.
    std::uint64_t moved_by_ = 0;   ///< The grid was corrected by this much, which the next observation's slack gets.
    std::uint64_t search_start_ = 0;
    std::uint64_t next_read_ = 0;
    std::optional<std::pair<std::uint64_t, double>> previous_; ///< It is the start and value of the search's last read.
    bool is_proven_ = false;
};

} // namespace clgauge::detail
