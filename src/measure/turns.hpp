// Measures several implementations in turn, so that any drift affects them all alike.
#pragma once

#include "measure/measurer.hpp"

namespace clgauge::detail {

/// Throws `Error` unless each has a body and a name of its own.
void check_implementations(const std::vector<Implementation>& implementations);

/// Tries the check of an implementation whose body has not run, and returns a message if it proves nothing.
using CheckProbe = std::function<std::optional<std::string>(const Implementation&)>;

/// Returns a result for each implementation, under its bare name. A result with `errors` has no measurements.
std::vector<TestResult> measure_in_turns(const std::vector<Implementation>& implementations, Measurer& measurer,
                                         bool allows_rejected, const CheckProbe& probe);

/// The results must still have the bare names of their implementations.
std::vector<Standing> standings_of(const std::vector<TestResult>& results);

inline std::optional<FunctionRef> set_up_of(const Implementation& implementation) {
    return implementation.set_up ? std::optional<FunctionRef>{implementation.set_up} : std::nullopt;
}

} // namespace clgauge::detail
