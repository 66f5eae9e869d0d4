// Takes one body through its cold call, its warm-up and its iterations.
#pragma once

#include "device/cache_flusher.hpp"
#include "measure/batching.hpp"
#include "measure/warnings.hpp"
#include "record/activity.hpp"

#include <clgauge/detail/activity_instrument.hpp>
#include <clgauge/profiler.hpp>

#include <random>

namespace clgauge::detail {

class SamplingLoop {
public:
    /// All arguments must outlive the loop.
    SamplingLoop(const Settings& settings, const std::function<void()>& wait, std::optional<FunctionRef> set_up,
                 FunctionRef body);

    /// A body whose commands the driver rejects will fail anyway, so it need not be called again.
    void stop_at_rejection(bool stops) { stops_at_rejection_ = stops; }
    bool is_rejected() const;

    /// Fills in the result's cold call, warm-up and batch. No instrument may be running.
    void warm_up(TestResult& result);

    // These two call the body once, unseen by every instrument.
    double time_of_a_call() { return *unmeasured_call(nullptr).host; }
    std::shared_ptr<const Activity> activity_of_a_call();

    /// Takes one or a few iterations, and returns a reason if they were the last. `before_call` precedes traced calls.
    std::optional<StopReason> iterate(Profiler& profiler, FunctionRef before_call);
    void run_own_passes(Profiler& profiler);

    /// Fills in the result's iterations and why they ended.
    void describe(TestResult& result, StopReason reason) const;
    /// Adds the overhead of timing to the result, if the wall time was measured in separate, undisturbed calls.
    void add_overhead(TestResult& result) const;
    Observations observations() const;

private:
    void prepare();
    Pace unmeasured_call(ActivitySource* commands);
    Pace measured_call(Profiler& profiler, Profiler::Watchers watchers, FunctionRef body, std::uint64_t calls);
    void take_round(Profiler& profiler, FunctionRef before_call);
    void watch_throttling();

    const Settings& settings_;
    const std::function<void()>& wait_;
    std::optional<FunctionRef> set_up_;
    FunctionRef body_;
    std::optional<CacheFlusher> flusher_;
    Batch batch_;
    IterationTimes paces_;
    IterationTimes::Times timed_walls_; ///< These are the wall times of the calls that instruments slowed.
    EventUses events_;                  ///< These events were used in those calls.
    bool stops_at_rejection_ = false;
    double last_call_ns_ = 0;
    std::minstd_rand random_;
    Nanoseconds warming_{};
    Nanoseconds measuring_{};
    std::uint64_t next_throttle_check_ = 0;
    std::set<std::string> throttled_by_;
};

} // namespace clgauge::detail
