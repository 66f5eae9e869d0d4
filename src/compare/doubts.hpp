// Finds the cases that were not shown to be slower, but may be.
#pragma once

#include "compare/evidence.hpp"

namespace clgauge::detail {

/// `comparison` must have its verdicts from `evidence`. There is one doubt for each cause that applies.
std::vector<Doubt> doubts_about(const Comparison& comparison, const Evidence& evidence);

} // namespace clgauge::detail
