// Holds the state of a `Test` while its case runs.
#pragma once

#include "framework/plan.hpp"
#include "measure/measurer.hpp"

#include <mutex>

namespace clgauge::detail {

/// This is not a std::exception, so that a case's own handlers let it through.
struct Skipped {
    std::string reason;
};

struct TestState {
    const PlannedCase& planned;
    const std::optional<TrialSettings>& trial;
    Measurer& measurer;
    Point point;
    TestResult result;
    std::vector<TestResult> implementations = {};
    std::mutex messages = {};
    std::optional<Rejection> rejection = {};
    bool has_measured = false;
    bool allows_rejected = false;
};

} // namespace clgauge::detail
