#include "measure/warnings.hpp"

#include "device/calibration_store.hpp"
#include "measure/batching.hpp"
#include "record/activity.hpp"
#include "results/text.hpp"
#include "sensors/sysfs.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

using Warnings = std::vector<Warning>;

template <typename... Parts>
void add_warning(Warnings& warnings, WarningKind kind, fmt::format_string<Parts...> message, Parts&&... parts) {
    warnings.push_back({kind, fmt::format(message, std::forward<Parts>(parts)...)});
}

/// A warm-up ends early, and what grows does so steadily. A step that comes later has a cause outside the body.
std::string advice_on_drift(double drift, const TestResult& result, const Observations& seen) {
    const double early = early_share_of_drift(seen.paces.leading().in_order);
    if (drift > 0 && !seen.throttled_by.empty()) {
        return "The GPU was throttled meanwhile.";
    }
    if (drift < 0 && early > 0.75) {
        return fmt::format("They settle later, so give --warmup={}.",
                           result.warmup.value_or(0) + result.iterations / 2);
    }
    if (early > 0.25 && early <= 0.75) {
        return drift > 0
                   ? "They grow steadily, so check that the body leaves nothing behind, and that the device stays cool."
                   : "They fall steadily, so check that each call gets the same input, and that the clocks are fixed.";
    }
    return "They change in one step, as when the clocks change or other work starts or ends. Measure again.";
}

void check_samples(Warnings& warnings, const TestResult& result, const Observations& seen, const Settings& settings) {
    const Reals& times = seen.paces.leading().in_order;
    const std::optional<double> reach = result.stop->reached;
    const double tolerated = std::max(3 * settings.precision, 0.05);
    const auto of_one_call = [&](double ns) { return amount_text(ns / static_cast<double>(result.batch)); };
    const std::optional<double> drift = drift_of(times);
    const std::optional<TwoModes> modes = two_modes_of(times);
    if (drift && std::fabs(*drift) > tolerated) {
        add_warning(warnings, WarningKind::drift, "the times drift: the last third is {} {} than the first. {}",
                    percent_text(std::fabs(*drift)), *drift > 0 ? "slower" : "faster",
                    advice_on_drift(*drift, result, seen));
    } else if (modes && modes->high > modes->low * (1 + 2 * tolerated)) {
        add_warning(warnings, WarningKind::two_modes,
                    "the times have two modes, {} and {} ({} of them), so the median hides one. Give "
                    "each call the same work, or pin the process with taskset.",
                    of_one_call(modes->low), of_one_call(modes->high), percent_text(modes->high_share));
    }
    const bool is_late = result.stop->reason == StopReason::max_time;
    if (is_late && !reach) {
        add_warning(warnings, WarningKind::noise, "--max-time left room for {}, too few for an interval. Raise it.",
                    counted(result.iterations, "iteration"));
    } else if (reach && *reach > (is_late ? settings.precision : tolerated)) {
        add_warning(warnings, WarningKind::noise,
                    "the times are noisy: the median is known to ±{}. Raise {}, or stop other work on "
                    "this machine.",
                    percent_text(*reach, 1), is_late ? "--max-time" : "--iterations");
    }
}

/// Returns whether launches are short, or repeat the same few times as a coarse timer would make them.
bool may_be_near_limits(const Measurement& launches) {
    const std::set<long double> distinct(launches.raw().begin(), launches.raw().end());
    return launches.median() < 100'000 || 4 * distinct.size() < launches.raw().size();
}

std::optional<Calibration> calibration_for(const TestResult& result) {
    const CalibrationOrNot known = result.devices.size() == 1
                                       ? calibration_of(result.devices.front(), WhileMeasuring::calibrate)
                                       : NoCalibration{};
    return std::holds_alternative<Calibration>(known) ? std::optional{std::get<Calibration>(known)} : std::nullopt;
}

/// Warns, and returns true, if launching the kernels takes longer than running them.
bool check_launch_bound(Warnings& warnings, const TestResult& result, const Calibration& device) {
    const Measurement* const kernels = result.total_of(Subject::all_kernels);
    const Measurement* const wall = result.total_of(Subject::wall_time);
    const double launches = result.per_call(kernels->details().calls.value_or(0));
    if (wall == nullptr || !result.stop || launches < 2 || kernels->details().partial) {
        return false;
    }
    // A launch of these kernels may cost less than the calibration's, but not more than its share of the wall time.
    const double share = wall->median().as<double>() / launches;
    const double launch = std::min(device.launch, share);
    const bool is_bound = kernels->median().as<double>() / launches - device.lengthening < launch && 2 * launch > share;
    if (is_bound) {
        add_warning(warnings, WarningKind::launch_bound,
                    "the body is bound by launching: without the time that its event adds, each of its {} kernels "
                    "runs for less than the {} that a launch takes. Fuse them, or give each more work.",
                    mean_count_text(launches), amount_text(std::round(launch)));
    }
    return is_bound;
}

void check_kernels(Warnings& warnings, const TestResult& result) {
    const Measurement* shortest = nullptr;
    const Measurement* const all = result.total_of(Subject::all_kernels);
    for (const auto& [key, launches] : result.measurements) {
        // A kernel that hardly counts in the total is no reason to doubt it.
        if (all != nullptr && launches.details().subject == Subject::shape && !launches.details().bytes &&
            20 * launches.sum() >= all->sum() && (shortest == nullptr || launches.median() < shortest->median())) {
            shortest = &launches;
        }
    }
    const bool has_short_launches =
        all != nullptr && all->details().calls > 0U && all->sum() / *all->details().calls < 100'000;
    const std::optional<Calibration> device =
        has_short_launches || (shortest != nullptr && may_be_near_limits(*shortest)) ? calibration_for(result)
                                                                                     : std::nullopt;
    const bool is_launch_bound = device && check_launch_bound(warnings, result, *device);
    if (!device || shortest == nullptr) {
        return;
    }
    const auto ns = shortest->median().as<double>();
    const std::string subject = fmt::format("'{}' takes {}", shortest->details().name, amount_text(ns));
    if (ns < 2 * device->empty_event && !is_launch_bound) {
        add_warning(warnings, WarningKind::launch_floor,
                    "{} and an empty kernel {}, so that is mostly the cost of a launch. Give it more work.", subject,
                    amount_text(device->empty_event));
    }
    if (ns < 20 * device->tick) {
        add_warning(warnings, WarningKind::timer_tick,
                    "{} and the device's timer goes in steps of {}. Give it more work.", subject,
                    amount_text(device->tick));
    }
}

void check_device_against_wall(Warnings& warnings, const TestResult& result, const Observations& seen) {
    const Measurement* const busy = result.total_of(Subject::device_busy);
    const Measurement* const wall = result.total_of(Subject::wall_time);
    if (busy == nullptr || wall == nullptr || result.devices.size() != 1 || busy->details().estimated) {
        return;
    }
    if (const double passed = seen.timed_wall_ns.value_or(wall->median().as<double>());
        busy->median() > 1.02 * passed) {
        add_warning(warnings, WarningKind::device_over_wall,
                    "the device reports {} of work in {} of wall time, so its timer is wrong. Go by "
                    "the wall clock, and update the driver.",
                    amount_text(busy->median().as<double>()), amount_text(passed));
    }
}

/// Returns the time that the host waited for the call's commands, if their stamps account for hardly any of it. The
/// stamps take in the time from QUEUED on, so a migration or a compilation before the start is accounted for.
std::optional<double> unaccounted_wait(const Activity& call) {
    std::uint64_t first = UINT64_MAX;
    std::uint64_t last = 0;
    for (const LoggedLaunch& launch : call.launches) {
        first = std::min({first, launch.stamps.queued, launch.stamps.start});
        last = std::max(last, launch.stamps.end);
    }
    long double accounted = last - std::min(first, last);
    for (const auto& [device, sum] : call.sums_by_device()) {
        accounted += sum.ns;
    }
    const auto waited = static_cast<double>(call.phases[index_of(Phase::waiting)]);
    const bool is_known = !call.launches.empty() && call.launches.size() == call.launch_count &&
                          std::all_of(call.groups.begin(), call.groups.end(),
                                      [](const auto& entry) { return entry.first.first.kind == CommandKind::kernel; });
    return is_known && waited > 10 * accounted + 500'000 ? std::optional{waited} : std::nullopt;
}

std::optional<std::string> scaling_governor(const Path& sysfs) {
    for (const Path& policy : entries_of(sysfs / "devices/system/cpu")) {
        std::string governor = text_in(policy / "cpufreq/scaling_governor");
        const bool is_fixed = governor == "performance" || governor == "userspace" ||
                              optional_number_in(policy / "cpufreq/scaling_min_freq").value_or(0) ==
                                  optional_number_in(policy / "cpufreq/scaling_max_freq").value_or(1);
        if (!governor.empty() && !is_fixed) {
            return governor;
        }
    }
    return std::nullopt;
}

void check_host(Warnings& warnings, const TestResult& result, const Observations& seen, const Settings& settings) {
    const bool is_host_body = result.devices.empty();
    const Samples& times = seen.paces.leading().samples;
    if (seen.is_empty) {
        add_warning(warnings, WarningKind::empty_body,
                    "the body takes about as long as an empty loop, so the optimiser may "
                    "have removed it. Pass its result to clgauge::keep.");
    } else if (is_host_body && result.batch == 1 && times.count != 0 && times.median() < 20 * clock_cost()) {
        add_warning(warnings, WarningKind::clock_cost,
                    "reading the clock takes {}, which is much of this time. Give the body more work; "
                    "with a set-up, --cold or --warmup=0 it is not batched.",
                    amount_text(std::round(clock_cost())));
    }
    if (!seen.is_optimised && !seen.paces.device_leads()) {
        add_warning(warnings, WarningKind::debug_build,
                    "this is a debug build: the body was compiled without optimisation. "
                    "Build with -DCMAKE_BUILD_TYPE=Release, or -O2.");
    }
    if (!seen.paces.device_leads() || (!is_host_body && result.devices.front().type == "CPU")) {
        static const std::optional<std::string> governor = scaling_governor(settings.sysfs);
        if (governor) {
            add_warning(warnings, WarningKind::cpu_scaling,
                        "CPU frequency scaling is on (governor '{}'). For steady times, run 'cpupower "
                        "frequency-set -g performance' as root.",
                        *governor);
        }
    }
}

} // namespace

std::vector<Warning> impossible_times_in(const TestResult& result, const Observations& seen,
                                         const std::function<std::shared_ptr<const Activity>()>& another_call) {
    Warnings warnings;
    check_device_against_wall(warnings, result, seen);
    const Measurement* const kernels = result.total_of(Subject::all_kernels);
    if (kernels == nullptr || kernels->details().calls == 0U || kernels->details().partial || !seen.timed_wall_ns) {
        return warnings;
    }
    const auto ns = kernels->median().as<double>();
    const std::optional<Calibration> device = ns < 100'000 ? calibration_for(result) : std::nullopt;
    if (device && 4 * ns < device->shortest_event) {
        add_warning(warnings, WarningKind::too_short, "the device reports {} of work, and takes {} for an empty kernel",
                    amount_text(ns), amount_text(device->shortest_event));
        return warnings;
    }
    // A busy host may be late in waking, but not every time.
    std::optional<double> waited = *seen.timed_wall_ns > 10 * ns + 500'000 ? seen.timed_wall_ns : std::nullopt;
    for (int call = 0; call < 8 && waited; ++call) {
        waited = unaccounted_wait(*another_call());
    }
    if (waited) {
        add_warning(warnings, WarningKind::too_short, "the device reports {} of work, but the host waited {} for it",
                    amount_text(ns), amount_text(*waited));
    }
    return warnings;
}

std::vector<Warning> warnings_for(const TestResult& result, const Observations& seen, const Settings& settings) {
    Warnings warnings;
    if (result.stop && !seen.is_empty) {
        check_samples(warnings, result, seen, settings);
    }
    check_kernels(warnings, result);
    check_device_against_wall(warnings, result, seen);
    if (!seen.throttled_by.empty()) {
        add_warning(warnings, WarningKind::throttled,
                    "the GPU was throttled by {}. Lock its clocks lower with 'nvidia-smi -lgc', or cool "
                    "it with --delay.",
                    fmt::join(seen.throttled_by, " and "));
    }
    check_host(warnings, result, seen, settings);
    return warnings;
}

} // namespace clgauge::detail
