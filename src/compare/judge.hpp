// Turns evidence into verdicts. It counts processes, since the samples of one process are not independent.
#pragma once

#include "compare/estimate.hpp"

namespace clgauge::detail {

/// Returns the fewest runs a side with which one of so many tests can be significant.
std::size_t runs_needed(std::size_t tests, const Criteria& criteria);

Comparison judge(const Evidence& evidence, const Criteria& criteria);

} // namespace clgauge::detail
