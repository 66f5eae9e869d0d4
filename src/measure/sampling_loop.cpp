#include "measure/sampling_loop.hpp"

#include "instruments/overhead/overhead.hpp"
#include "opencl/live.hpp"
#include "record/region_tap.hpp"
#include "results/text.hpp"
#include "sensors/throttle.hpp"

#include <cmath>
#include <fmt/format.h>
#include <numeric>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t samples_of_an_empty_body = 10;

Nanoseconds since(std::uint64_t start) {
    return Nanoseconds{steady_ns() - start};
}

/// Subtracts from each timed call the undisturbed one of the same rank, so that the body's own scatter cancels.
Reals excess_by_rank(const Reals& timed, Reals undisturbed) {
    std::vector<std::size_t> order(timed.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return timed[a] < timed[b]; });
    std::sort(undisturbed.begin(), undisturbed.end());
    Reals excess(timed.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        excess[order[rank]] = std::max(timed[order[rank]] - undisturbed.at(rank), 0.0);
    }
    return excess;
}

} // namespace

SamplingLoop::SamplingLoop(const Settings& settings, const std::function<void()>& wait,
                           std::optional<FunctionRef> set_up, FunctionRef body)
    : settings_(settings), wait_(wait), set_up_(set_up), body_(body) {}

bool SamplingLoop::is_rejected() const {
    return stops_at_rejection_ && has_rejections();
}

void SamplingLoop::prepare() {
    if (set_up_) {
        (*set_up_)();
    }
    if (flusher_) {
        wait_();
        flusher_->flush();
    }
}

Pace SamplingLoop::unmeasured_call(ActivitySource* commands) {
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

std::shared_ptr<const Activity> SamplingLoop::activity_of_a_call() {
    const std::unique_ptr<ActivitySource> commands = unchecked_live_source(wants::commands | wants::calls, {});
    prepare();
    wait_();
    commands->begin();
    body_();
    wait_();
    return commands->end();
}

void SamplingLoop::warm_up(TestResult& result) {
    result.cold = settings_.cold;
    result.warmup = 0;
    if (settings_.warmup == 0U) {
        if (settings_.cold) {
            flusher_.emplace(devices_with_queues());
        }
        return;
    }
    result.cold_ns = static_cast<std::uint64_t>(*unmeasured_call(nullptr).host);
    if (is_rejected()) {
        return;
    }
    const bool is_on_host = used_devices().empty();
    if (settings_.cold) {
        flusher_.emplace(used_devices());
    }
    const bool times_device = !is_on_host && !settings_.warmup && is_adding_profiling() && !hook_problem();
    const std::unique_ptr<ActivitySource> commands = times_device ? live_source(wants::commands, settings_) : nullptr;
    watch_throttling(); // The first check loads a library, which must not happen between two iterations.
    throttled_by_.clear();

    const std::uint64_t start = steady_ns();
    bool may_batch = is_on_host && !set_up_ && !flusher_;
    IterationTimes paces;
    for (double last = static_cast<double>(*result.cold_ns);; ++*result.warmup) {
        if (may_batch && needs_batch(last) && used_devices().empty()) {
            batch_ = find_batch(body_, settings_.max_time);
            may_batch = batch_.calls == 1;
            paces = may_batch || settings_.warmup ? paces : IterationTimes{};
        }
        if (batch_.is_empty || is_warm(paces, since(start), settings_)) {
            break;
        }
        const Pace pace = unmeasured_call(commands.get());
        paces.add(pace);
        last = last_call_ns_ = *pace.host;
    }
    ++*result.warmup;
    result.batch = batch_.calls;
    warming_ = since(start);
}

void SamplingLoop::watch_throttling() {
    if (steady_ns() < next_throttle_check_) {
        return;
    }
    for (const DeviceDescription& device : used_devices()) {
        const std::vector<std::string> causes = throttle_causes(device);
        throttled_by_.insert(causes.begin(), causes.end());
    }
    next_throttle_check_ = steady_ns_after(40ms);
}

Pace SamplingLoop::measured_call(Profiler& profiler, Profiler::Watchers watchers, FunctionRef body,
                                 std::uint64_t calls) {
    prepare();
    const std::uint64_t prepared = steady_ns();
    Pace pace = profiler.iterate(body, calls, watchers);
    pace.host = pace.host.value_or(static_cast<double>(since(prepared).count()));
    return pace;
}

/// Takes several iterations, each as one call for the instruments that slow the body and one for the others. Calls of
/// one sort come in a row, so that few follow the other sort's bookkeeping and find the caches cold.
void SamplingLoop::take_round(Profiler& profiler, FunctionRef before_call) {
    std::uint64_t size = last_call_ns_ > 0 ? static_cast<std::uint64_t>(std::clamp(5e6 / last_call_ns_, 1.0, 32.0)) : 1;
    // A round must not step over a count at which the rules for stopping act.
    for (const std::uint64_t count : {settings_.iterations.value_or(0), Samples::raw_limit}) {
        size = count > paces_.count() ? std::min(size, count - paces_.count()) : size;
    }
    std::vector<Pace> paces(size);
    const auto take_undisturbed = [&] {
        const PausedRecording paused;
        for (Pace& pace : paces) {
            pace.host = measured_call(profiler, Profiler::Watchers::harmless, body_, batch_.calls).host;
        }
    };
    const auto clocked = [&] {
        const std::uint64_t start = steady_ns();
        body_(batch_.calls);
        wait_();
        last_call_ns_ = static_cast<double>(since(start).count());
    };
    const auto take_timed = [&] {
        take_event_uses();
        for (Pace& pace : paces) {
            before_call();
            pace.device = measured_call(profiler, Profiler::Watchers::disturbing, clocked, 1).device;
            timed_walls_.add(last_call_ns_);
        }
        for (const auto& [device, use] : take_event_uses()) {
            events_[device].add(use);
        }
    };
    // The order is random, or a body that alternates between fast and slow calls would show each sort only one kind.
    const bool times_first = paces_.count() != 0 && random_() % 64 < 32;
    times_first ? take_timed() : take_undisturbed();
    times_first ? take_undisturbed() : take_timed();
    for (const Pace& pace : paces) {
        paces_.add(pace);
    }
}

std::optional<StopReason> SamplingLoop::iterate(Profiler& profiler, FunctionRef before_call) {
    const std::uint64_t start = steady_ns();
    const bool is_disturbed = profiler.has(Influence::disturbs) || is_recording();
    if (is_disturbed && profiler.has(Influence::none)) {
        take_round(profiler, before_call);
    } else {
        before_call();
        paces_.add(measured_call(profiler, is_disturbed ? Profiler::Watchers::disturbing : Profiler::Watchers::all,
                                 body_, batch_.calls));
    }
    watch_throttling();
    measuring_ += since(start);
    if (is_rejected()) {
        return StopReason::iterations;
    }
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

void SamplingLoop::run_own_passes(Profiler& profiler) {
    const PausedRecording paused;
    profiler.run_own_passes([&] { prepare(); }, body_);
}

void SamplingLoop::describe(TestResult& result, StopReason reason) const {
    result.iterations = paces_.count();
    result.stop = {reason, paces_.device_leads(), settings_.precision, relative_half_width(paces_.leading().samples)};
}

void SamplingLoop::add_overhead(TestResult& result) const {
    const Measurement* const wall = result.total_of(Subject::wall_time);
    if (wall != nullptr && is_under_clgauge_run() && !result.devices.empty()) {
        result.measurements.note("'clgauge run' times every call of this program, which its wall times hold");
    }
    if (wall == nullptr || timed_walls_.in_order.empty()) {
        return;
    }
    const auto undisturbed = wall->median().as<double>();
    const std::variant<double, NoCalibration> known = lingering_overhead_of(events_);
    double lingering = std::holds_alternative<double>(known) ? result.per_call(1) * std::get<double>(known) : 0;
    if (const auto* const lack = std::get_if<NoCalibration>(&known)) {
        result.measurements.note(
            "the driver cannot switch a queue's profiling off, and the wall time may hold its cost: " + lack->reason);
    } else if (lingering > 0.01 * undisturbed) {
        lingering = std::min(lingering, undisturbed);
        result.measurements.note(
            fmt::format("the driver cannot switch a queue's profiling off, so the wall time holds about {} of the "
                        "overhead. --instruments=wall_clock gives the time without it.",
                        amount_text(std::round(lingering))));
    } else {
        lingering = 0;
    }
    Samples added;
    for (const double excess : excess_by_rank(timed_walls_.in_order, paces_.host().in_order)) {
        added.add(std::round(excess / static_cast<double>(batch_.calls) + lingering));
    }
    result.measurements.add("Overhead/time", as_overhead(std::move(added), lingering > 0));
}

Observations SamplingLoop::observations() const {
    const Samples& timed = timed_walls_.samples;
    return {paces_, body_.is_optimised(), batch_.is_empty, throttled_by_,
            timed.count != 0 ? std::optional{timed.median().as<double>() / static_cast<double>(batch_.calls)}
                             : std::nullopt};
}

} // namespace clgauge::detail
