// Finds out whether a check can tell anything about its implementation.
#pragma once

#include "framework/test_state.hpp"

#include <clgauge/test.hpp>

namespace clgauge::detail {

/// Ends each message about a check that passes without its body.
inline constexpr const char* causes_of_a_right_output =
    "The output is right already: it is shared with another implementation, is a kept or uninitialised buffer that an "
    "earlier run filled, or starts with the expected values. Clear it in the implementation's set_up, to values that "
    "are wrong.";

/// Calls the set-up and the check of an implementation whose body has not run yet. If the check passes even so, returns
/// a message for the user. Whatever else the check does leaves no trace in the results.
std::optional<std::string> why_check_proves_nothing(TestState& state, const Implementation& implementation);

} // namespace clgauge::detail
