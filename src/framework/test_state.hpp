// Holds the state of a `Test` while its case runs.
#pragma once

#include "framework/plan.hpp"
#include "measure/measurer.hpp"

#include <atomic>
#include <mutex>

namespace clgauge::detail {

/// This is not a std::exception, so that a case's own handlers let it through.
struct Skipped {
    std::string reason;
};

/// Describes a trial's tuned implementation that has no check of its own.
struct UncheckedImplementation {
    std::string name;
    MeasurementsMap measurements;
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
    std::optional<std::string> unproven = {};              ///< It says why the check of a trial proves nothing.
    std::optional<UncheckedImplementation> unchecked = {}; ///< It is set as `compare` returns.
    /// If this is set, `compare` leaves the tuned body out, and returns the measurements of an earlier trial.
    const UncheckedImplementation* left_out = nullptr;
    Builds builds = {};
    bool has_measured = false;
    std::atomic<bool> has_checked = false;               ///< The case has called `expect`.
    std::atomic<bool> has_checked_after_compare = false; ///< `expect` sets it, and a trial's `compare` clears it.
    bool allows_rejected = false;

    void collect_builds() {
        const Builds more = take_builds();
        builds = {builds.failed + more.failed, builds.ns + more.ns};
    }
};

} // namespace clgauge::detail
