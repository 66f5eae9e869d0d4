// Adds each iteration's commands to the totals by name, variant, shape and launch.
#include "instruments/opencl_timer/command_log.hpp"

#include "device/calibration_store.hpp"
#include "instruments/wrong_timers.hpp"
#include "opencl/errors.hpp"

#include <fmt/format.h>
#include <utility>

namespace clgauge::detail {
namespace {

using GroupEntry = std::pair<const std::pair<Variant, Shape>, Group>;

std::vector<const GroupEntry*> in_launch_order(const Activity& activity) {
    std::vector<const GroupEntry*> entries;
    entries.reserve(activity.groups.size());
    for (const GroupEntry& entry : activity.groups) {
        entries.push_back(&entry);
    }
    std::sort(entries.begin(), entries.end(),
              [](const GroupEntry* a, const GroupEntry* b) { return a->second.sequence < b->second.sequence; });
    return entries;
}

void add_stamps(LaunchLog& log, const ledger::Launch& launch) {
    log.duration.add(launch.end - launch.start);
    log.stamps[2].add(launch.start);
    log.stamps[3].add(launch.end);
    // Some drivers take these two from another clock, which says nothing against the duration.
    const bool queued_fits = launch.queued <= launch.start;
    const std::array fits{queued_fits,
                          launch.flushed <= launch.start && (!queued_fits || launch.flushed >= launch.queued)};
    const std::array stamps{launch.queued, launch.flushed};
    for (std::size_t i = 0; i < stamps.size(); ++i) {
        if (stamps[i] == 0) {
            ++log.zero[i];
        } else if (!fits[i]) {
            ++log.out_of_order[i];
        } else {
            log.stamps[i].add(stamps[i]);
        }
    }
}

/// No sample can rule out a rare slow launch, but the skipped launches had to fit between the timed ones.
std::optional<SamplingBounds> bounds_of(const Activity& iteration) {
    SamplingBounds bounds;
    for (const auto& [device, sum] : iteration.sums_by_device()) {
        long double ceiling = sum.ns;
        if (sum.skipped != 0) {
            const std::optional<std::uint64_t> most = iteration.busy.at(device).most;
            const CalibrationOrNot known = most ? calibration_of(device) : NoCalibration{};
            const auto* const calibration = std::get_if<Calibration>(&known);
            if (calibration == nullptr) {
                return std::nullopt;
            }
            ceiling = *most + std::round(static_cast<long double>(sum.skipped) * calibration->lengthening);
        }
        bounds.ceiling += ceiling;
        bounds.hidden += std::max(0.0, static_cast<double>(ceiling - sum.ns));
    }
    return bounds;
}

} // namespace

void CommandLog::note(const std::string& text) {
    if (notes.size() < 20 && std::find(notes.begin(), notes.end(), text) == notes.end()) {
        notes.push_back(text);
    }
}

void CommandLog::extend(Total& total, Sum sum, bool lacks_commands) const {
    for (; total.iterations < iterations; ++total.iterations) {
        total.samples.add(0); // The command did not run in earlier iterations.
    }
    ++total.iterations;
    // A slow launch that happened to be sampled must not be scaled up past the time that there was.
    if (sum.skipped != 0 && bounds_ && sum.ns > 1.5L * bounds_->ceiling) {
        sum.ns = bounds_->ceiling;
        sum.unbounded = true;
    }
    total.sum.add(sum);
    if (sum.skipped != 0) {
        total.hidden = total.hidden && bounds_ ? std::optional{*total.hidden + bounds_->hidden} : std::nullopt;
    }
    const bool lacks = lacks_commands || sum.fault_total() != 0;
    total.partial = total.partial || lacks;
    if (!lacks || sum.measured != 0) {
        total.samples.add(sum.ns);
    }
}

void CommandLog::add_totals(const Activity& iteration, bool has_untimed) {
    std::map<Name, Sum> names;
    std::map<Variant, Sum> variants;
    Sum all_kernels;
    Sum all_transfers;
    for (const GroupEntry* entry : in_launch_order(iteration)) {
        const Variant& variant = entry->first.first;
        const Group& group = entry->second;
        const Name name{variant.kind, variant.region, variant.name};
        const bool leads_variant = variants.count(variant) == 0;
        if (by_variant.count(variant) == 0) {
            launch_order.push_back(variant);
        }
        Total& of_name = by_name[name];
        Total& of_variant = by_variant[variant];
        of_name.sites.add(group.sites);
        of_variant.sites.add(group.sites);
        names[name].add(group.sum.as_total(Scope::variant));
        variants[variant].add(group.sum.as_total(Scope::variant));
        (variant.kind == CommandKind::kernel ? all_kernels : all_transfers)
            .add(group.sum.as_total(Scope::kernels_or_transfers));
        if (iterations == 0) {
            of_name.first = leads_variant ? std::max(group.first, of_name.first) : of_name.first; // Keep the slowest.
            of_variant.first = leads_variant ? group.first : of_variant.first;
            for (Total* total : {&of_name, &of_variant}) {
                if (group.first && !leads_variant) {
                    total->later.add(*group.first);
                }
                total->later.merge(group.later);
            }
        }
    }
    for (auto& [name, total] : by_name) {
        extend(total, names[name], iteration.lacks_commands());
    }
    for (auto& [variant, total] : by_variant) {
        extend(total, variants[variant], iteration.lacks_commands());
    }
    extend(kernels, all_kernels, has_untimed);
    extend(transfers, all_transfers, has_untimed);
}

void CommandLog::add_busy(const Activity& iteration, bool has_untimed) {
    std::map<DeviceDescription, Sum> commands = iteration.sums_by_device();
    for (const auto& entry : commands) {
        busy_by_device[entry.first];
    }
    Sum all;
    bool is_hidden = false;
    for (auto& [device, total] : busy_by_device) {
        const auto placed = iteration.busy.find(device);
        const std::optional<Sum> known =
            placed != iteration.busy.end() ? busy_sum(placed->second, commands[device]) : Sum{};
        Sum sum = known.value_or(Sum{});
        if (sum.estimated && placed->second.may_overlap) {
            sum.ns = std::min<long double>(sum.ns, iteration.wall());
        }
        is_hidden = is_hidden || !known;
        extend(total, sum, has_untimed || !known);
        all.add(sum);
    }
    extend(busy, all, has_untimed || is_hidden);
    if (is_hidden) {
        note("--sample hides how commands of several queues overlap, so the busy time is not known");
    }
}

void CommandLog::add_shapes(const Activity& iteration) {
    for (const auto& [key, group] : iteration.groups) {
        std::map<Shape, ShapeLog>& shapes = by_shape[key.first];
        const bool has_room = shapes.size() < limits::shapes || shapes.count(key.second) != 0;
        const Shape shape = has_room ? key.second : Shape{Shape::merged, {}, {}};
        ShapeLog& log = shapes[shape];
        log.sum.add(group.sum);
        if (group.first) {
            log.samples.add(*group.first);
        }
        log.samples.merge(group.other_firsts);
        log.samples.merge(group.later);
        if (shape.dimensions == Shape::merged) {
            note(fmt::format("a kernel's shapes past its first {} are merged into GWS[other]; totals are whole",
                             limits::shapes));
        }
        if (key.first.region == other_regions) {
            note(fmt::format("regions past the first {} are merged into {}", limits::regions, other_regions));
        }
    }
}

void CommandLog::add_launches(const Activity& iteration) {
    has_unlogged_launches =
        has_unlogged_launches || (iteration.launch_count > limits::logged_launches && !iteration.several_processes);
    for (const LoggedLaunch& logged : iteration.launches) {
        const ledger::Launch& launch = logged.stamps;
        const auto key = std::tuple{logged.variant, logged.shape, logged.number};
        if (by_launch.size() >= launch_key_limit && by_launch.count(key) == 0) {
            note(fmt::format("launches differ between iterations, and #n keys stop at {}; totals are whole",
                             launch_key_limit));
        } else if (launch.measured) {
            add_stamps(by_launch[key], launch);
        } else {
            ++by_launch[key].faults[index_of(launch.fault)];
        }
        if (launch.measured && launch.queued != 0 && launch.queued <= launch.start && launch.host_before != 0) {
            ledger::Launch& tightest = clocks.try_emplace(logged.variant.device, launch).first->second;
            if (launch.host_after - launch.host_before < tightest.host_after - tightest.host_before) {
                tightest = launch;
            }
        }
    }
}

void CommandLog::withdraw_times_of(const DeviceDescription& device) {
    const auto withdraw = [](auto& log) {
        log.samples = {};
        log.sum.faults[index_of(Fault::wrong_rate)] += std::exchange(log.sum.measured, 0);
    };
    withdraw(busy);
    withdraw(busy_by_device[device]);
    for (auto& [variant, total] : by_variant) {
        if (variant.device == device) {
            withdraw(total);
            withdraw(by_name[{variant.kind, variant.region, variant.name}]);
            withdraw(variant.kind == CommandKind::kernel ? kernels : transfers);
            for (auto& entry : by_shape[variant]) {
                withdraw(entry.second);
            }
        }
    }
    for (auto& [key, launch] : by_launch) {
        if (std::get<Variant>(key).device == device) {
            launch.faults[index_of(Fault::wrong_rate)] += std::exchange(launch.duration, {}).count;
            launch.stamps = {};
        }
    }
}

void CommandLog::add(const Activity& iteration) {
    bounds_ = bounds_of(iteration);
    programs = iteration.builds.list;
    const bool has_untimed = iteration.lacks_commands() || iteration.unknown_commands.count != 0;
    add_totals(iteration, has_untimed);
    add_busy(iteration, has_untimed);
    add_shapes(iteration);
    add_launches(iteration);
    wrong_timers_.merge(devices_with_wrong_timers(iteration));
    for (const DeviceDescription& device : wrong_timers_) {
        withdraw_times_of(device);
    }
    unknown_commands.add(iteration.unknown_commands);
    lost += iteration.lost;
    ++iterations;

    if (iteration.rejections.count != 0) {
        note(describe(iteration.rejections));
    }
    for (const std::string& text : iteration.unseen_work) {
        note(text);
    }
    for (const std::string& text : describe_blind_spots(iteration.blind_spots)) {
        note(text);
    }
}

} // namespace clgauge::detail
