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
    /// All are borrowed.
    SamplingLoop(const Settings& settings, const std::function<void()>& wait, std::optional<FunctionRef> set_up,
                 FunctionRef body);

    /// Fills in the result's cold call, warm-up and batch. No instrument may be running.
    void warm_up(TestResult& result);

    // Each calls the body once, unseen by every instrument.
    double time_of_a_call() { return *unseen_call(nullptr).host; }
    std::shared_ptr<const Activity> activity_of_a_call();

    /// Takes one iteration, or a few, and gives the reason if those were the last. `before_call` precedes each call
    /// that a trace would show.
    std::optional<StopReason> iterate(Profiler& profiler, FunctionRef before_call);
    void run_own_passes(Profiler& profiler);

    /// Fills in the result's iterations and why they ended.
    void describe(TestResult& result, StopReason reason) const;
    /// Adds what timing cost to the result's measurements, if the wall time has had calls of its own.
    void add_overhead(TestResult& result) const;
    Circumstances circumstances() const;

private:
    void prepare();
    Pace unseen_call(ActivitySource* commands);
    Pace watched_call(Profiler& profiler, Profiler::Watchers watchers, FunctionRef body, std::uint64_t calls);
    void take_round(Profiler& profiler, FunctionRef before_call);
    void watch_throttling();

    const Settings& settings_;
    const std::function<void()>& wait_;
    std::optional<FunctionRef> set_up_;
    FunctionRef body_;
    std::optional<CacheFlusher> flusher_;
    Batch batch_;
    IterationTimes paces_;
    IterationTimes::Times timed_walls_; ///< of the calls that were watched apart, as they were slowed
    EventUses events_;                  ///< in those calls
    double last_call_ns_ = 0;
    std::minstd_rand lots_;
    Nanoseconds warming_{};
    Nanoseconds measuring_{};
    std::uint64_t next_throttle_check_ = 0;
    std::set<std::string> throttled_by_;
};

} // namespace clgauge::detail
