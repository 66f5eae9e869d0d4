// Finds reasons to doubt a case's numbers.
#pragma once

#include "results/results.hpp"
#include "stats/stopping.hpp"

#include <clgauge/detail/activity_instrument.hpp>

#include <functional>
#include <set>

namespace clgauge::detail {

/// What was seen while the case ran, beside its result.
struct Circumstances {
    const IterationTimes& paces;
    bool is_optimised = true;
    bool is_empty = false;
    std::set<std::string> throttled_by;
    std::optional<double> timed_wall_ns; ///< the median of the calls that were timed apart from the wall clock's
};

/// For a trial, whose device time a search must not believe if one of these turns up. `another_call` records a further
/// call of the body. It may calibrate the device.
std::vector<Warning> impossible_times_in(const TestResult& result, const Circumstances& seen,
                                         const std::function<std::shared_ptr<const Activity>()>& another_call);

/// It may calibrate the device.
std::vector<Warning> warnings_for(const TestResult& result, const Circumstances& seen, const Settings& settings);

} // namespace clgauge::detail
