// Puts into words how a case's commands differ between the sides.
#pragma once

#include "compare/comparison.hpp"
#include "compare/evidence.hpp"
#include "stats/rank_tests.hpp"

namespace clgauge::detail {

/// Each run's median.
Reals medians_of(const KeyEvidence& key, Side side);

struct Changes {
    std::vector<std::string> texts;
    bool has_lost_kernel = false;
    bool may_have_lost_kernel = false; ///< it uses a device, and its kernels were not timed
};

/// Kernels and transfers that came, went, or differ in count or size. One run a side is enough.
Changes changes_in(const CaseEvidence& evidence);

/// The commands that account for most of a change in a total of time, or that none does. Empty if they were not timed.
std::optional<std::string> explanation_of(const CaseEvidence& evidence, const Judgement& total);

} // namespace clgauge::detail
