// What stands behind a `Test` while its case runs.
#pragma once

#include "framework/plan.hpp"
#include "measure/measurer.hpp"

#include <mutex>

namespace clgauge::detail {

/// No std::exception, so that a case's own handlers let it through.
struct Skipped {
    std::string reason;
};

struct TestState {
    const PlannedCase& planned;
    const std::optional<TrialTerms>& trial;
    Measurer& measurer;
    Point point;
    TestResult result;
    std::vector<TestResult> implementations = {};
    std::mutex lines = {};
    std::optional<Rejection> rejection = {};
    bool has_measured = false;
    bool allows_rejected = false;
};

} // namespace clgauge::detail
