// Turns evidence into verdicts. It counts processes, since the samples of one process are not independent.
#pragma once

#include "compare/comparison.hpp"
#include "compare/evidence.hpp"

namespace clgauge::detail {

struct Criteria {
    double threshold = 0.05;
    bool is_paired = false;
    unsigned looks = 1; ///< The growing evidence is judged so often, and the looks share the chance of a false alarm.
};

/// Returns the fewest runs a side with which one of so many tests can be significant.
std::size_t runs_needed(std::size_t tests, const Criteria& criteria);

Comparison judge(const Evidence& evidence, const Criteria& criteria);

} // namespace clgauge::detail
