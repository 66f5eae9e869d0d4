// Records when iterations ran, and works out the energy of one from a rail's trace.
#pragma once

#include "instruments/power/power_keys.hpp"

namespace clgauge::detail {

class IterationMarks {
public:
    void add(Span iteration);

    /// Records the one pause between two iterations, in which nothing ran.
    void add_pause(Span pause) { pause_ = pause; }
    bool has_pause() const { return pause_.to != 0; }
    std::uint64_t count() const { return last_.iterations; }

    bool empty() const { return marks_.empty(); }
    Span span() const { return {marks_.front().time, last_.time}; }

    /// Uses the whole iterations between two of the sensor's updates, or all iterations if they are too long for that.
    RailEnergy energy_of(const EnergyTrace& trace) const;

private:
    struct Mark {
        std::uint64_t time = 0;
        std::uint64_t iterations = 0; ///< So many iterations had ended by then.
        std::uint64_t inside = 0;     ///< This is their summed time.
    };

    std::vector<Mark> marks_; ///< They are at least `spacing_` apart, which grows so that they stay few.
    Mark last_;
    Span pause_;
    std::uint64_t spacing_ = 100'000;
};

} // namespace clgauge::detail
