// Turns the causes of idle time into keys, less what measuring cost, and says how far they can be trusted.
#pragma once

#include "instruments/idle_causes/idle_log.hpp"
#include "instruments/overhead/overhead.hpp"

#include <clgauge/measurements_map.hpp>

namespace clgauge::detail {

/// `times` and `activity` are of the same stretch of time, of which `wall` ns count as the program's.
MeasurementsMap idle_keys(const IdleTimes& times, const Activity& activity, std::uint64_t wall,
                          const std::variant<Overhead, NoCalibration>& overhead);

/// Returns each cause's share of the idle time between two steady times, or none if too little is known of that
/// stretch. Measuring `added` that much to it, which is no cause's.
std::map<std::string, double> idle_shares(const IdleTimes& times, std::uint64_t from, std::uint64_t to,
                                          const Overhead& added);

MeasurementsMap unmeasured_idle_time(const std::string& reason);

} // namespace clgauge::detail
