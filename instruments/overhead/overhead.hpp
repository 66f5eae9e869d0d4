// Estimates what timing added to a wall time, from the count of events and the devices' calibrations.
#pragma once

#include "device/calibration_store.hpp"
#include "record/activity.hpp"

#include <clgauge/measurement.hpp>

namespace clgauge::detail {

/// Splits the overhead, in ns, by where it was spent.
struct Overhead {
    double enqueuing = 0;
    double waiting = 0;
    double reading = 0;
    double avoidable = 0; ///< --sample could save this much of the total.

    double total() const { return enqueuing + waiting + reading; }
    Overhead scaled(double factor) const {
        return {enqueuing * factor, waiting * factor, reading * factor, avoidable * factor};
    }
};

/// It may calibrate the devices, so no instrument should be running.
std::variant<Overhead, NoCalibration> overhead_of(const Activity& activity);

/// Returns the ns that our profiling flag adds even to untimed calls, where a driver cannot switch it off.
std::variant<double, NoCalibration> lingering_overhead_of(const EventUses& uses);

Measurement as_overhead(Samples ns, bool is_estimated);

} // namespace clgauge::detail
