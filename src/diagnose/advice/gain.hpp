// Compares runs by when they reached the same call, which leaves the noise of starting up out of the comparison.
#pragma once

#include "record/progress.hpp"

#include <optional>

namespace clgauge::detail {

/// Returns the ns from the beginning of one call to that of another. Calls count from 1, and past the last one the
/// time stands still.
double time_between_calls(const Progress& progress, double from, double to);

struct Gain {
    double ns = 0;
    double margin = 0; ///< The true gain is within this of `ns` (95%).
};

/// Returns nothing unless each side has two runs, and all have made about the same calls.
std::optional<Gain> gain_of(const std::vector<Progress>& plain, const std::vector<Progress>& changed);

} // namespace clgauge::detail
