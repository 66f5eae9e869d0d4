// Measures what an iteration costs, over a stint of several iterations in the running loop.
#pragma once

#include <clgauge/instrument.hpp>
#include <clgauge/profiler.hpp>

#include <variant>

class Meter {
public:
    enum class Quantity {
        time,   ///< A `WallClock` gives the median of the calls.
        energy, ///< A `PowerMeter` gives it with the rests between calls, since a sensor is too slow to leave them out.
    };

    Meter(Quantity quantity, std::unique_ptr<clgauge::Instrument> instrument);

    /// Begins a stint if none is under way.
    void measure(const std::function<void()>& call);
    std::size_t calls() const { return calls_; }

    /// Returns the cost of an iteration, in `unit()`. Call it when the next is due, so that each call has had its rest.
    std::variant<double, clgauge::Unmeasured> end_stint();
    const char* unit() const { return quantity_ == Quantity::time ? "ms" : "J"; }

private:
    Quantity quantity_;
    clgauge::Profiler profiler_{clgauge::no_wait};
    std::size_t calls_ = 0;
};
