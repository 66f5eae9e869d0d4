// Measures several implementations in turn, so that whatever drifts meets them all.
#pragma once

#include "measure/measurer.hpp"

namespace clgauge::detail {

/// Throws `Error` unless each has a body and a name of its own.
void check_implementations(const std::vector<Implementation>& implementations);

/// A result for each, with the implementation's name alone. One that has `errors` has no measurements.
std::vector<TestResult> measure_in_turns(const std::vector<Implementation>& implementations, Measurer& measurer,
                                         bool allows_rejected);

/// Of results that are named by their implementations.
std::vector<Standing> standings_of(const std::vector<TestResult>& results);

inline std::optional<FunctionRef> set_up_of(const Implementation& implementation) {
    return implementation.set_up ? std::optional<FunctionRef>{implementation.set_up} : std::nullopt;
}

} // namespace clgauge::detail
