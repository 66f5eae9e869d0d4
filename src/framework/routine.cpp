#include "framework/routine.hpp"

#include "opencl/activity.hpp"
#include "opencl/live.hpp"
#include "sensors/throttle.hpp"

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t samples_of_an_empty_body = 10;

Nanoseconds since(std::uint64_t start) {
    return Nanoseconds{steady_ns() - start};
}

} // namespace

Routine::Routine(const Settings& settings, const std::function<void()>& wait, std::optional<FunctionRef> set_up,
                 FunctionRef body)
    : settings_(settings), wait_(wait), set_up_(set_up), body_(body) {}

void Routine::prepare() {
    if (set_up_) {
        (*set_up_)();
    }
    if (flusher_) {
        wait_();
        flusher_->flush();
    }
}

Pace Routine::unseen_call(ActivitySource* commands) {
    prepare();
    wait_();
    if (commands != nullptr) {
        commands->begin();
    }
    const std::uint64_t start = steady_ns();
    body_(batch_.calls);
    wait_();
    const auto wall = static_cast<double>(since(start).count());
    return {wall, commands != nullptr ? std::optional{commands->end()->device_time()} : std::nullopt};
}

std::shared_ptr<const Activity> Routine::launches_of_a_call() {
    const std::unique_ptr<ActivitySource> commands = live_window(wants::commands, {});
    prepare();
    wait_();
    commands->begin();
    body_();
    wait_();
    return commands->end();
}

void Routine::warm_up(TestResult& result) {
    result.cold = settings_.cold;
    result.warmup = 0;
    if (settings_.warmup == 0U) {
        if (settings_.cold) {
            flusher_.emplace(devices_with_queues());
        }
        return;
    }
    result.cold_ns = static_cast<std::uint64_t>(*unseen_call(nullptr).host);
    const bool is_on_host = used_devices().empty();
    if (settings_.cold) {
        flusher_.emplace(used_devices());
    }
    const bool times_device = !is_on_host && !settings_.warmup && is_adding_profiling() && !hook_problem();
    const std::unique_ptr<ActivitySource> commands = times_device ? live_source(wants::commands, settings_) : nullptr;
    watch_throttling(); // the first look loads a library, which must not come between two iterations
    throttled_by_.clear();

    const std::uint64_t start = steady_ns();
    bool may_batch = is_on_host && !set_up_ && !flusher_;
    Paces paces;
    for (double last = static_cast<double>(*result.cold_ns);; ++*result.warmup) {
        if (may_batch && needs_batch(last) && used_devices().empty()) {
            batch_ = find_batch(body_, settings_.max_time);
            may_batch = batch_.calls == 1;
            paces = may_batch || settings_.warmup ? paces : Paces{};
        }
        if (batch_.is_empty || is_warm(paces, since(start), settings_)) {
            break;
        }
        const Pace pace = unseen_call(commands.get());
        paces.add(pace);
        last = *pace.host;
    }
    ++*result.warmup;
    result.batch = batch_.calls;
    warming_ = since(start);
}

void Routine::watch_throttling() {
    if (steady_ns() < next_throttle_check_) {
        return;
    }
    for (const DeviceDescription& device : used_devices()) {
        const std::vector<std::string> causes = throttle_causes(device);
        throttled_by_.insert(causes.begin(), causes.end());
    }
    next_throttle_check_ = steady_ns_after(40ms);
}

std::optional<StopReason> Routine::iterate(Profiler& profiler) {
    const std::uint64_t start = steady_ns();
    prepare();
    const std::uint64_t prepared = steady_ns();
    Pace pace = profiler.iterate(body_);
    pace.host = pace.host.value_or(static_cast<double>(since(prepared).count()));
    paces_.add(pace);
    watch_throttling();
    measuring_ += since(start);
    if (batch_.is_empty && !settings_.iterations && paces_.count() >= samples_of_an_empty_body) {
        return StopReason::empty_body;
    }
    const std::optional<StopReason> reason = reason_to_stop(paces_, warming_ + measuring_, measuring_, settings_);
    if (reason) {
        next_throttle_check_ = 0;
        watch_throttling();
    }
    return reason;
}

void Routine::run_own_passes(Profiler& profiler) {
    profiler.run_own_passes([&] { prepare(); }, body_);
}

void Routine::describe(TestResult& result, StopReason reason) const {
    result.iterations = paces_.count();
    result.stop = {reason, paces_.device_leads(), settings_.precision, relative_reach(paces_.leading().samples)};
}

} // namespace clgauge::detail
