// Turns a log of commands into measurements, and says why a command has none.
#include "instruments/opencl_timer/command_keys.hpp"

#include "instruments/opencl_timer/variant_labels.hpp"
#include "opencl/errors.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

using Kind = Measurement::Kind;

Details details_of(Subject subject, const std::string& name = {}, const std::string& region = {},
                   const std::string& variant = {}, const std::string& shape = {}) {
    Details details;
    details.subject = subject;
    details.name = name;
    details.region = region;
    details.variant = variant;
    details.shape = shape;
    return details;
}

std::string key_of(const Details& details) {
    const std::string name = details.subject == Subject::transfer ? "[" + details.name + "]"
                             : details.region.empty()             ? details.name
                                                                  : details.region + "/" + details.name;
    return labelled(name, details.variant) + (details.shape.empty() ? "" : " " + details.shape);
}

void add_faults(MeasurementsMap& map, const std::string& key, const FaultCounts& faults) {
    for (std::size_t i = 0; i < fault_count; ++i) {
        if (faults[i] != 0) {
            map.unmeasured(key, describe(static_cast<Fault>(i)), faults[i]);
        }
    }
}

void add_samples(MeasurementsMap& map, const std::string& key, const Samples& samples, Kind kind, Details details) {
    if (samples.count != 0) {
        Measurement measurement{samples, "ns", kind};
        measurement.details() = std::move(details);
        map.add(key, std::move(measurement));
    }
}

void add_total(MeasurementsMap& map, const std::string& key, const Total& total, Details details) {
    const bool is_one_name = details.subject == Subject::kernel || details.subject == Subject::transfer;
    if (details.subject != Subject::device_busy) {
        details.calls = total.sum.calls;
    }
    if (details.subject == Subject::transfer && total.sum.unsized == 0) {
        details.bytes = total.sum.bytes;
    }
    details.sites = total.sites.ranked(total.sum.calls);
    details.partial = total.partial;
    details.estimated = total.sum.estimated;
    // Skipped launches had to fit between the timed ones, so the margin is the sampling error plus all the time in
    // those gaps that the estimate leaves unexplained.
    // A margin that is mostly the device's idle time, or larger than the total, would be true but tell nothing.
    const double margin = 1.96 * std::sqrt(total.sum.variance) + total.hidden.value_or(0);
    if (total.sum.estimated && !total.sum.unbounded && total.hidden && *total.hidden <= total.sum.ns / 4 &&
        margin <= total.sum.ns) {
        details.margin = margin;
    } else if (total.sum.skipped != 0) {
        map.note("a total with no margin is scaled up from the launches that --sample timed. It lacks any rare slow "
                 "launch that was not among them, and overstates one that was.");
    }
    if (is_one_name && total.iterations == 1) {
        CommandTimes& times = details.commands.emplace();
        if (total.first) {
            times.first = static_cast<double>(*total.first);
        }
        if (total.later.count != 0 && total.sum.unbinned == 0) {
            times.later = {total.later.median().as<double>(), total.later.quantile(0.99).as<double>(),
                           static_cast<double>(total.later.max)};
        }
    }
    const Subject subject = details.subject;
    add_samples(map, key, total.samples, Kind::total, std::move(details));
    if (is_one_name) {
        add_faults(map, key, total.sum.faults);
    } else if (total.samples.count < total.iterations) {
        map.unmeasured(key,
                       total.sum.faults[index_of(Fault::wrong_rate)] != 0 ? describe(Fault::wrong_rate)
                       : total.sum.calls != 0                             ? "too few of its commands were timed"
                                              : "none was seen, but commands that could not be timed may belong to it",
                       total.iterations - total.samples.count, subject);
    }
}

/// Splits one kind of transfer by size, if its sizes are far apart.
void add_sizes(MeasurementsMap& map, Details details, const std::map<Shape, ShapeLog>& sizes) {
    const std::string key = key_of(details);
    details.subject = Subject::shape;
    for (const auto& [size_class, transfers] : sizes) {
        if (sizes.size() > 1 && size_class.dimensions == 1 && transfers.sum.unbinned == 0) {
            std::uint64_t bound = size_class.global[0] / 1024;
            const char* prefix = "KMGTPE";
            for (; bound >= 1024; bound /= 1024) {
                ++prefix;
            }
            details.shape = fmt::format("up to {} {}iB", bound, *prefix);
            details.calls = transfers.sum.calls;
            details.bytes = transfers.sum.bytes;
            details.partial = transfers.samples.count < transfers.sum.calls;
            add_samples(map, key + " " + details.shape, transfers.samples, Kind::per_launch, details);
        }
    }
}

MeasurementsMap with_notes(const CommandLog& log) {
    MeasurementsMap map;
    for (const std::string& note : log.notes) {
        map.note(note);
    }
    if (const ledger::UnknownCommands& unknown = log.unknown_commands; unknown.count != 0) {
        map.unmeasured("[other commands]",
                       fmt::format("clgauge cannot time the commands of {}", unknown.function.data()), unknown.count);
    }
    if (log.lost != 0) {
        map.unmeasured("[other commands]", "there were too many unlike kernels and regions to record", log.lost);
    }
    return map;
}

Subject subject_of(CommandKind kind) {
    return kind == CommandKind::kernel ? Subject::kernel : Subject::transfer;
}

template <typename Visit>
void for_each_launch(const CommandLog& log, const VariantLabels& labels, Visit visit) {
    for (const auto& [place, launch] : log.by_launch) {
        const auto& [variant, shape, number] = place;
        const Details details =
            details_of(Subject::launch, variant.name, variant.region, labels.of(variant), shape_text(shape));
        visit(fmt::format("{} #{}", key_of(details), number), details, launch);
    }
}

} // namespace

std::string shape_text(const Shape& shape) {
    if (shape.dimensions == Shape::merged) {
        return "GWS[other]";
    }
    const auto list = [&](const auto& sizes) {
        return fmt::join(sizes.begin(), sizes.begin() + shape.dimensions, ",");
    };
    const std::string global = fmt::format("GWS[{}]", list(shape.global));
    return shape.local[0] == 0 ? global : fmt::format("{} LWS[{}]", global, list(shape.local));
}

MeasurementsMap duration_keys(const CommandLog& log) {
    MeasurementsMap map = with_notes(log);
    const VariantLabels labels{log.launch_order, log.programs.get()};
    add_total(map, "[kernels]", log.kernels, details_of(Subject::all_kernels));
    add_total(map, "[transfers]", log.transfers, details_of(Subject::all_transfers));
    add_total(map, "[busy]", log.busy, details_of(Subject::device_busy));
    for (const auto& [device, total] : log.busy_by_device) {
        if (const std::string label = labels.of(device); !label.empty()) {
            add_total(map, labelled("[busy]", label), total, details_of(Subject::device_busy, {}, {}, label));
        }
    }
    std::map<CommandLog::Name, KernelResources> of_only_variant;
    for (const auto& [variant, total] : log.by_variant) {
        Details details = details_of(subject_of(variant.kind), variant.name, variant.region, labels.of(variant));
        details.resources = variant.resources;
        if (details.variant.empty()) {
            of_only_variant[{variant.kind, variant.region, variant.name}] = variant.resources;
        } else {
            add_total(map, key_of(details), total, details);
        }
    }
    for (const auto& [name, total] : log.by_name) {
        Details details = details_of(subject_of(std::get<0>(name)), std::get<2>(name), std::get<1>(name));
        details.resources = of_only_variant[name];
        add_total(map, key_of(details), total, details);
    }
    for (const auto& [variant, shapes] : log.by_shape) {
        if (variant.kind != CommandKind::kernel) {
            add_sizes(map, details_of(Subject::transfer, variant.name, variant.region, labels.of(variant)), shapes);
            continue;
        }
        for (const auto& [shape, launches] : shapes) {
            Details details =
                details_of(Subject::shape, variant.name, variant.region, labels.of(variant), shape_text(shape));
            details.calls = launches.sum.calls;
            details.partial = launches.samples.count < launches.sum.calls;
            if (launches.sum.unbinned == 0) {
                add_samples(map, key_of(details), launches.samples, Kind::per_launch, details);
            } else {
                map.unmeasured(key_of(details), "there was no room left for its launches' own times; totals are whole",
                               launches.samples.count);
            }
            add_faults(map, key_of(details), launches.sum.faults);
        }
    }
    for_each_launch(log, labels, [&](const std::string& key, const Details& details, const LaunchLog& launch) {
        add_samples(map, key, launch.duration, Kind::per_launch, details);
        add_faults(map, key, launch.faults);
    });
    return map;
}

MeasurementsMap stamp_keys(const CommandLog& log) {
    MeasurementsMap map = with_notes(log);
    if (log.has_unlogged_launches) {
        map.note(fmt::format("only the first {} launches have timestamps", limits::logged_launches));
    }
    const VariantLabels labels{log.launch_order, log.programs.get()};
    for_each_launch(log, labels, [&](const std::string& key, const Details& details, const LaunchLog& launch) {
        constexpr std::array prefixes{"[queued]", "[flushed]", "[start]", "[end]"};
        for (std::size_t i = 0; i < prefixes.size(); ++i) {
            add_samples(map, prefixes[i] + key, launch.stamps[i], Kind::stamp, details);
            add_faults(map, prefixes[i] + key, launch.faults);
            if (i < launch.zero.size() && launch.zero[i] != 0) {
                map.unmeasured(prefixes[i] + key, "the driver gave no stamp, or one of 0", launch.zero[i]);
            }
            if (i < launch.zero.size() && launch.out_of_order[i] != 0) {
                map.unmeasured(prefixes[i] + key, "the stamp is out of order with the launch's others",
                               launch.out_of_order[i]);
            }
        }
    });
    for (const auto& [device, tightest] : log.clocks) {
        const std::uint64_t half = (tightest.host_after - tightest.host_before) / 2;
        Measurement host{tightest.host_before + half, "ns", Kind::stamp};
        host.details().margin = static_cast<double>(half + 1);
        map.add(labelled("Now Wall clock", labels.of(device)), host);
        map.add(labelled("Now OpenCL", labels.of(device)), {tightest.queued, "ns", Kind::stamp});
    }
    if (log.clocks.empty()) {
        for (const char* const key : {"Now OpenCL", "Now Wall clock"}) {
            map.unmeasured(key, "no launch gave a QUEUED stamp to pair the clocks by");
        }
    }
    return map;
}

} // namespace clgauge::detail
