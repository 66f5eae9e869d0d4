#include "command_log.hpp"

#include "opencl/errors.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using Entry = std::pair<const std::pair<Variant, Shape>, Group>;

std::vector<const Entry*> in_launch_order(const Activity& activity) {
    std::vector<const Entry*> entries;
    entries.reserve(activity.groups.size());
    for (const Entry& entry : activity.groups) {
        entries.push_back(&entry);
    }
    std::sort(entries.begin(), entries.end(),
              [](const Entry* a, const Entry* b) { return a->second.sequence < b->second.sequence; });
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

} // namespace

void CommandLog::note(const std::string& text) {
    if (notes.size() < 20 && std::find(notes.begin(), notes.end(), text) == notes.end()) {
        notes.push_back(text);
    }
}

void CommandLog::extend(Total& total, const Sum& sum, bool lacks_commands) const {
    for (; total.iterations < iterations; ++total.iterations) {
        total.samples.add(0); // it did not run before
    }
    ++total.iterations;
    total.sum.add(sum);
    const bool lacks = lacks_commands || sum.fault_total() != 0;
    total.partial = total.partial || lacks;
    if (!lacks || sum.measured != 0) {
        total.samples.add(sum.ns);
    }
}

void CommandLog::add_totals(const Activity& iteration) {
    std::map<Name, Sum> names;
    std::map<Variant, Sum> variants;
    Sum all_kernels;
    Sum all_transfers;
    for (const Entry* entry : in_launch_order(iteration)) {
        const Variant& variant = entry->first.first;
        const Group& group = entry->second;
        const Name name{variant.kind, variant.region, variant.name};
        const bool leads_variant = variants.count(variant) == 0;
        if (by_variant.count(variant) == 0) {
            launch_order.push_back(variant);
        }
        Total& of_name = by_name[name];
        Total& of_variant = by_variant[variant];
        names[name].add(group.sum);
        variants[variant].add(group.sum);
        (variant.kind == CommandKind::kernel ? all_kernels : all_transfers).add(group.sum);
        if (iterations == 0) {
            of_name.first = leads_variant ? std::max(group.first, of_name.first) : of_name.first; // the slowest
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
        extend(total, names[name], iteration.lost != 0);
    }
    for (auto& [variant, total] : by_variant) {
        extend(total, variants[variant], iteration.lost != 0);
    }
    const bool untimed = iteration.command_buffers != 0 || iteration.lost != 0 || !iteration.unseen_work.empty();
    extend(kernels, all_kernels, untimed);
    extend(transfers, all_transfers, untimed);
}

void CommandLog::add_busy(const Activity& iteration) {
    std::map<DeviceDescription, Sum> commands;
    for (const auto& [key, group] : iteration.groups) {
        commands[key.first.device].add(group.sum);
        busy_by_device[key.first.device];
    }
    const bool untimed = iteration.command_buffers != 0 || iteration.lost != 0 || !iteration.unseen_work.empty();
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
        extend(total, sum, untimed || !known);
        all.add(sum);
        if (!iteration.whole_program && !sum.estimated && sum.ns > 2.0L * iteration.wall() + 1e6L) {
            note(fmt::format("{} reports more time than passed on the wall clock, so its timer cannot be trusted",
                             device.name));
        }
        if (device.name.find("Intel(R) Arc") != std::string::npos) {
            note("profiling queues can slow a program by up to 1.8 times on Intel Arc; compare with "
                 "--instruments=wall_clock");
        }
    }
    extend(busy, all, untimed || is_hidden);
    if (is_hidden) {
        note("--sample hides how commands of several queues overlap, so the busy time is not known");
    }
}

void CommandLog::add_shapes(const Activity& iteration) {
    for (const auto& [key, group] : iteration.groups) {
        if (key.first.kind != CommandKind::kernel) {
            continue;
        }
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
    if (iteration.launch_count > limits::logged_launches && !iteration.several_processes) {
        note(fmt::format("only the first {} launches have a #n key; totals are whole", limits::logged_launches));
    }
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
            ClockPairs& pairs =
                clocks.try_emplace(logged.variant.device, ClockPairs{launch, launch, launch}).first->second;
            pairs.latest = launch.host_before > pairs.latest.host_before ? launch : pairs.latest;
            if (launch.host_after - launch.host_before < pairs.tightest.host_after - pairs.tightest.host_before) {
                pairs.tightest = launch;
            }
        }
    }
}

void CommandLog::add(const Activity& iteration) {
    add_totals(iteration);
    add_busy(iteration);
    add_shapes(iteration);
    add_launches(iteration);
    command_buffers += iteration.command_buffers;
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
