// Finds reasons to doubt a case's numbers.
#pragma once

#include "results/results.hpp"
#include "stats/stopping.hpp"

#include <clgauge/detail/activity_instrument.hpp>

#include <functional>
#include <set>

namespace clgauge::detail {

/// Holds what was seen while a case ran, and is not in its result.
struct Observations {
    const IterationTimes& paces;
    bool is_optimised = true;
    bool is_empty = false;
    std::set<std::string> throttled_by;
    std::optional<double> timed_wall_ns; ///< This is the median of the calls that instruments slowed.
};

/// Finds reasons why a search must not believe a trial's device time. It may calibrate the device, and may record
/// further calls of the body through `another_call`.
std::vector<Warning> impossible_times_in(const TestResult& result, const Observations& seen,
                                         const std::function<std::shared_ptr<const Activity>()>& another_call);

/// It may calibrate the device.
std::vector<Warning> warnings_for(const TestResult& result, const Observations& seen, const Settings& settings);

} // namespace clgauge::detail
