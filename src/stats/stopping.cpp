// Applies the rules for warm-up and for stopping to the times so far.
#include "stats/stopping.hpp"

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kept_in_order = 1'000'000;
constexpr std::uint64_t min_samples = 20;

} // namespace

void IterationTimes::Times::add(double ns) {
    samples.add(ns);
    if (in_order.size() < kept_in_order) {
        in_order.push_back(ns);
    }
}

void IterationTimes::add(const Pace& pace) {
    host_.add(pace.host.value_or(0));
    if (pace.device) {
        device_.add(*pace.device);
    }
}

bool IterationTimes::is_check_due() {
    if (count() < next_check_) {
        return false;
    }
    // One check falls on the last count at which all samples are still kept.
    next_check_ = std::min(count() + count() / 2, count() < Samples::raw_limit ? Samples::raw_limit : UINT64_MAX);
    return true;
}

bool is_warm(IterationTimes& paces, Nanoseconds spent, const Settings& settings) {
    if (settings.warmup) {
        return paces.count() + 1 >= *settings.warmup;
    }
    const Nanoseconds one_more = spent / std::max<std::int64_t>(static_cast<std::int64_t>(paces.count()), 1);
    if (spent + one_more >= settings.max_time / 4) {
        return true;
    }
    // A clock that is still rising looks steady for its first few calls.
    const bool is_long_enough = spent >= std::min<Nanoseconds>(settings.max_time / 10, 10ms) || paces.count() >= 200;
    return is_long_enough && paces.count() >= min_to_settle && paces.is_check_due() &&
           has_settled(paces.leading().in_order, std::max(settings.precision, 0.01));
}

std::optional<StopReason> reason_to_stop(IterationTimes& paces, Nanoseconds spent, Nanoseconds measuring,
                                         const Settings& settings) {
    if (settings.iterations) {
        return paces.count() >= *settings.iterations ? std::optional{StopReason::iterations} : std::nullopt;
    }
    if (paces.count() < settings.min_iterations) {
        return std::nullopt;
    }
    const bool is_late = spent >= settings.max_time;
    // Samples of one moment agree better than runs do, so they must span some time.
    const bool is_long_enough =
        paces.count() >= min_samples && (measuring >= 100ms || paces.count() >= Samples::raw_limit);
    if (is_late || (is_long_enough && paces.is_check_due())) {
        if (const std::optional<double> reach = relative_half_width(paces.leading().samples);
            reach && *reach <= settings.precision && settings.precision > 0) {
            return StopReason::precision;
        }
    }
    return is_late ? std::optional{StopReason::max_time} : std::nullopt;
}

} // namespace clgauge::detail
