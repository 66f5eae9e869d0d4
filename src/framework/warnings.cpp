#include "framework/warnings.hpp"

#include "framework/batching.hpp"
#include "opencl/timer_limits.hpp"
#include "results/text.hpp"
#include "sensors/sysfs.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

using Warnings = std::vector<Warning>;

void check_samples(Warnings& warnings, const TestResult& result, const Paces& paces, const Settings& settings) {
    const Reals& times = paces.leading().in_order;
    const std::optional<double> reach = result.stop->reached;
    const double tolerated = std::max(3 * settings.precision, 0.05);
    const auto of_one_call = [&](double ns) { return amount_text(ns / static_cast<double>(result.batch)); };
    const std::optional<double> drift = drift_of(times);
    const std::optional<TwoModes> modes = two_modes_of(times);
    if (drift && std::fabs(*drift) > tolerated) {
        warnings.push_back(
            {WarningKind::drift,
             fmt::format("the times drift: the last third is {} {} than the first. {}", percent_text(std::fabs(*drift)),
                         *drift > 0 ? "slower" : "faster",
                         *drift > 0 ? "Check that the body leaves nothing behind that grows, and cool with --delay."
                                    : "Raise --warmup.")});
    } else if (modes && modes->high > modes->low * (1 + 2 * tolerated)) {
        warnings.push_back(
            {WarningKind::two_modes,
             fmt::format("the times have two modes, {} and {} ({} of them), so the median hides one. Give "
                         "each call the same work, or pin the process with taskset.",
                         of_one_call(modes->low), of_one_call(modes->high), percent_text(modes->high_share))});
    }
    const bool is_late = result.stop->reason == StopReason::max_time;
    if (is_late && !reach) {
        warnings.push_back(
            {WarningKind::noise, fmt::format("--max-time left room for {}, too few for an interval. Raise it.",
                                             counted(result.iterations, "iteration"))});
    } else if (reach && *reach > (is_late ? settings.precision : tolerated)) {
        warnings.push_back(
            {WarningKind::noise,
             fmt::format("the times are noisy: the median is known to ±{}. Raise {}, or stop other work on "
                         "this machine.",
                         percent_text(*reach, 1), is_late ? "--max-time" : "--iterations")});
    }
}

/// A coarse timer gives the same few values again and again.
bool may_be_near_limits(const Measurement& launches) {
    const std::set<long double> distinct(launches.raw().begin(), launches.raw().end());
    return launches.median() < 100'000 || 4 * distinct.size() < launches.raw().size();
}

void check_kernels(Warnings& warnings, const TestResult& result) {
    const Measurement* shortest = nullptr;
    const Measurement* const all = result.total_of(Subject::all_kernels);
    for (const auto& [key, launches] : result.measurements) {
        // A kernel that hardly counts in the total is no reason to doubt it.
        if (all != nullptr && launches.details().subject == Subject::shape && 20 * launches.sum() >= all->sum() &&
            (shortest == nullptr || launches.median() < shortest->median())) {
            shortest = &launches;
        }
    }
    if (shortest == nullptr || result.devices.size() != 1 || !may_be_near_limits(*shortest)) {
        return;
    }
    const TimerLimits limits = timer_limits_of(result.devices.front()).value_or(TimerLimits{});
    const auto ns = shortest->median().as<double>();
    const std::string subject = fmt::format("'{}' takes {}", shortest->details().name, amount_text(ns));
    if (ns < 2 * limits.empty_launch) {
        warnings.push_back(
            {WarningKind::launch_floor,
             fmt::format("{} and an empty kernel {}, so that is mostly the cost of a launch. Give it more work.",
                         subject, amount_text(limits.empty_launch))});
    }
    if (ns < 20 * limits.tick) {
        warnings.push_back(
            {WarningKind::timer_tick, fmt::format("{} and the device's timer goes in steps of {}. Give it more work.",
                                                  subject, amount_text(limits.tick))});
    }
}

void check_device_against_wall(Warnings& warnings, const TestResult& result) {
    const Measurement* const busy = result.total_of(Subject::device_busy);
    const Measurement* const wall = result.total_of(Subject::wall_time);
    if (busy != nullptr && wall != nullptr && result.devices.size() == 1 && !busy->details().estimated &&
        busy->median() > 1.02 * wall->median()) {
        warnings.push_back(
            {WarningKind::device_over_wall,
             fmt::format("the device reports {} of work in {} of wall time, so its timer is wrong. Go by "
                         "the wall clock, and update the driver.",
                         amount_text(busy->median().as<double>()), amount_text(wall->median().as<double>()))});
    }
}

std::optional<std::string> scaling_governor(const Path& sysfs) {
    for (const Path& policy : entries_of(sysfs / "devices/system/cpu")) {
        std::string governor = text_in(policy / "cpufreq/scaling_governor");
        const bool is_fixed = governor == "performance" || governor == "userspace" ||
                              known_number_in(policy / "cpufreq/scaling_min_freq").value_or(0) ==
                                  known_number_in(policy / "cpufreq/scaling_max_freq").value_or(1);
        if (!governor.empty() && !is_fixed) {
            return governor;
        }
    }
    return std::nullopt;
}

void check_host(Warnings& warnings, const TestResult& result, const Circumstances& seen, const Settings& settings) {
    const bool is_host_body = result.devices.empty();
    const Samples& times = seen.paces.leading().samples;
    if (seen.is_empty) {
        warnings.push_back({WarningKind::empty_body,
                            "the body takes about as long as an empty loop, so the optimiser may "
                            "have removed it. Pass its result to clgauge::keep."});
    } else if (is_host_body && result.batch == 1 && times.count != 0 && times.median() < 20 * clock_cost()) {
        warnings.push_back(
            {WarningKind::clock_cost,
             fmt::format("reading the clock takes {}, which is much of this time. Give the body more work; "
                         "with a set-up, --cold or --warmup=0 it is not batched.",
                         amount_text(std::round(clock_cost())))});
    }
    if (!seen.is_optimised && !seen.paces.device_leads()) {
        warnings.push_back({WarningKind::debug_build,
                            "this is a debug build: the body was compiled without optimisation. "
                            "Build with -DCMAKE_BUILD_TYPE=Release, or -O2."});
    }
    if (!seen.paces.device_leads() || (!is_host_body && result.devices.front().type == "CPU")) {
        static const std::optional<std::string> governor = scaling_governor(settings.sysfs);
        if (governor) {
            warnings.push_back(
                {WarningKind::cpu_scaling,
                 fmt::format("CPU frequency scaling is on (governor '{}'). For steady times, run 'cpupower "
                             "frequency-set -g performance' as root.",
                             *governor)});
        }
    }
}

} // namespace

std::vector<Warning> warnings_for(const TestResult& result, const Circumstances& seen, const Settings& settings) {
    Warnings warnings;
    if (result.stop && !seen.is_empty) {
        check_samples(warnings, result, seen.paces, settings);
    }
    check_kernels(warnings, result);
    check_device_against_wall(warnings, result);
    if (!seen.throttled_by.empty()) {
        warnings.push_back(
            {WarningKind::throttled,
             fmt::format("the GPU was throttled by {}. Lock its clocks lower with 'nvidia-smi -lgc', or cool "
                         "it with --delay.",
                         fmt::join(seen.throttled_by, " and "))});
    }
    check_host(warnings, result, seen, settings);
    return warnings;
}

} // namespace clgauge::detail
