// Turns evidence into verdicts. Processes are counted, not samples: those of one process share its luck.
#pragma once

#include "compare/comparison.hpp"
#include "compare/evidence.hpp"

namespace clgauge::detail {

struct Criteria {
    double threshold = 0.05;
    bool is_paired = false;
    unsigned looks = 1; ///< how often the growing evidence is judged; they share the chance of a false alarm
};

/// The fewest runs a side with which one of so many tests can be significant.
std::size_t runs_needed(std::size_t tests, const Criteria& criteria);

Comparison judge(const Evidence& evidence, const Criteria& criteria);

} // namespace clgauge::detail
