// Takes one body through its cold call, its warm-up and its iterations.
#pragma once

#include "framework/batching.hpp"
#include "framework/warnings.hpp"
#include "opencl/cache_flusher.hpp"

#include <clgauge/detail/activity_instrument.hpp>
#include <clgauge/profiler.hpp>

namespace clgauge::detail {

class Routine {
public:
    /// All are borrowed.
    Routine(const Settings& settings, const std::function<void()>& wait, std::optional<FunctionRef> set_up,
            FunctionRef body);

    /// Fills in the result's cold call, warm-up and batch. No instrument may be running.
    void warm_up(TestResult& result);

    // Each calls the body once, unseen by every instrument.
    double time_of_a_call() { return *unseen_call(nullptr).host; }
    std::shared_ptr<const Activity> launches_of_a_call();

    /// One iteration. It gives the reason if that was the last.
    std::optional<StopReason> iterate(Profiler& profiler);
    void run_own_passes(Profiler& profiler);

    /// Fills in the result's iterations and why they ended.
    void describe(TestResult& result, StopReason reason) const;
    Circumstances circumstances() const { return {paces_, body_.is_optimised(), batch_.is_empty, throttled_by_}; }

private:
    void prepare();
    Pace unseen_call(ActivitySource* commands);
    void watch_throttling();

    const Settings& settings_;
    const std::function<void()>& wait_;
    std::optional<FunctionRef> set_up_;
    FunctionRef body_;
    std::optional<CacheFlusher> flusher_;
    Batch batch_;
    Paces paces_;
    Nanoseconds warming_{};
    Nanoseconds measuring_{};
    std::uint64_t next_throttle_check_ = 0;
    std::set<std::string> throttled_by_;
};

} // namespace clgauge::detail
