// Puts into words how a case's commands differ between the sides.
#pragma once

#include "compare/evidence.hpp"

namespace clgauge::detail {

struct Changes {
    std::vector<std::string> texts;
    bool has_lost_kernel = false;
    bool may_have_lost_kernel = false; ///< The case uses a device, and its kernels were not timed.
};

/// Lists the kernels and transfers that came, went, or differ in count or size. One run a side is enough.
Changes changes_in(const CaseEvidence& evidence);

/// Names the commands behind most of a change in a total time, or says that none is. They must have been timed.
std::optional<std::string> explanation_of(const CaseEvidence& evidence, const Judgement& total);

} // namespace clgauge::detail
