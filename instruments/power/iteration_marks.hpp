// When iterations ran, and the energy of one of them. It reads no clock.
#pragma once

#include "instruments/power/power_keys.hpp"

namespace clgauge::detail {

class IterationMarks {
public:
    void add(Span iteration);

    /// One stretch between two iterations in which nothing ran.
    void add_pause(Span pause) { pause_ = pause; }
    bool has_pause() const { return pause_.to != 0; }
    std::uint64_t count() const { return last_.iterations; }

    bool empty() const { return marks_.empty(); }
    Span span() const { return {marks_.front().time, last_.time}; }

    /// Over whole iterations between two of the sensor's updates, or over all of them if they are too long for that.
    RailEnergy energy_of(const EnergyTrace& trace) const;

private:
    struct Mark {
        std::uint64_t time = 0;
        std::uint64_t iterations = 0; ///< that had ended by then
        std::uint64_t inside = 0;     ///< their summed time
    };

    std::vector<Mark> marks_; ///< no closer than `spacing_`, which grows so that they stay few
    Mark last_;
    Span pause_;
    std::uint64_t spacing_ = 100'000;
};

} // namespace clgauge::detail
