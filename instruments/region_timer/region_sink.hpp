// Declares a sink that turns the events of regions into measurements.
#pragma once

#include "instruments/wrong_timers.hpp"
#include "record/activity.hpp"
#include "record/sink.hpp"

#include <clgauge/measurements_map.hpp>

namespace clgauge::detail {

class RegionSink : public Sink {
public:
    virtual void clear() = 0;
    virtual void end_iteration(const Activity& activity) = 0;
    virtual MeasurementsMap keys() const = 0;

    void overflowed(std::uint64_t dropped, std::uint64_t stalled_ns) override {
        dropped_ += dropped;
        stalled_ns_ += stalled_ns;
    }

    void check_timers(const Activity& activity) {
        has_wrong_timer_ = has_wrong_timer_ || !devices_with_wrong_timers(activity).empty();
    }

protected:
    bool has_wrong_timer_ = false;
    std::uint64_t dropped_ = 0;
    std::uint64_t stalled_ns_ = 0;
};

} // namespace clgauge::detail
