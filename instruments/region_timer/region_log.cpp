// Sums the events of regions into one sample for each region and iteration.
//
// If the program runs on at a report, a total is partial unless each thread that used the region has ended a region
// since the window closed. That of an `OpenRegion` always is. A call that crosses an edge of the window counts with its
// part inside, and is left out of the times of single calls.
#include "instruments/region_timer/region_log.hpp"

#include "opencl/errors.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

void extend(Samples& totals, std::uint64_t earlier, long double ns) {
    while (totals.count < earlier) {
        totals.add(0); // The region did not run in earlier iterations.
    }
    totals.add(ns);
}

Measurement total(const Samples& totals, Subject subject, const std::string& path, std::uint64_t calls,
                  bool is_partial) {
    Measurement measurement{totals, "ns", Measurement::Kind::total};
    Details& details = measurement.details();
    details.subject = subject;
    details.name = path;
    details.calls = calls;
    details.partial = is_partial;
    return measurement;
}

} // namespace

[[gnu::always_inline]] inline RegionLog::HostTimes& RegionLog::add_time(const RegionEvent& event) {
    const std::size_t index = event.name->index;
    if (index >= places_.size() || places_[index] == 0) {
        places_.resize(std::max(places_.size(), index + 1));
        hosts_.emplace_back().path = event.name->path;
        places_[index] = hosts_.size();
    }
    HostTimes& host = hosts_[places_[index] - 1];
    host.ns += event.to - event.from;
    ++host.calls;
    if (!host.may_be_open_anywhere && (event.thread != host.last_thread || event.ends_anywhere)) {
        constexpr std::size_t thread_limit = 256;
        host.threads.insert(host.last_thread = event.thread);
        host.may_be_open_anywhere = event.ends_anywhere || host.threads.size() > thread_limit;
    }
    return host;
}

void RegionLog::region(const RegionEvent& event) {
    HostTimes& host = add_time(event);
    if (!host.first) {
        host.first = event.to - event.from;
    } else if (iterations_ == 0) {
        host.later.add(event.to - event.from);
    }
}

void RegionLog::clipped_region(const RegionEvent& event) {
    add_time(event);
}

void RegionLog::passed_end(std::uint32_t thread) {
    for (HostTimes& host : hosts_) {
        host.threads.erase(thread);
        host.last_thread = 0;
    }
}

void RegionLog::end_iteration(const Activity& activity) {
    for (HostTimes& host : hosts_) {
        extend(host.totals, iterations_, std::exchange(host.ns, 0));
    }
    std::map<std::string, Sum> sums; // Each sum includes the regions inside that path.
    for (const auto& [path, sum] : activity.by_region) {
        for (std::size_t end = path.size(); end != std::string::npos && end != 0; end = path.rfind('/', end - 1)) {
            sums[path.substr(0, end)].add(sum);
            devices_[path.substr(0, end)];
        }
    }
    for (auto& [path, device] : devices_) {
        device.sum.add(sums[path]);
        extend(device.totals, iterations_, sums[path].ns);
    }
    has_untimed_commands_ = has_untimed_commands_ || activity.lost != 0 || activity.unknown_commands.count != 0 ||
                            (activity.blind_spots & ledger::blind_spot::hides_commands) != 0;
    check_timers(activity);
    blind_spots_ |= activity.blind_spots;
    ++iterations_;
}

MeasurementsMap RegionLog::keys() const {
    MeasurementsMap map;
    for (const HostTimes& host : hosts_) {
        if (host.totals.count == 0) {
            continue;
        }
        if (host.path == stray_pop) {
            map.note(fmt::format("clgauge_pop was called {} with no push open in its thread, which was ignored",
                                 host.calls == 1 ? "once" : fmt::format("{} times", host.calls)));
            continue;
        }
        const bool may_be_open = is_running_ && (host.may_be_open_anywhere || !host.threads.empty());
        if (may_be_open) {
            map.note("a partial region may have been open when measuring ended, and its total lacks that call");
        }
        Measurement measurement =
            total(host.totals, Subject::region, host.path, host.calls, dropped_ != 0 || may_be_open);
        if (iterations_ == 1 && host.first) {
            const Samples later = host.later.samples();
            CommandTimes& times =
                measurement.details().commands.emplace(CommandTimes{static_cast<double>(*host.first), {}});
            if (later.count != 0) {
                times.later = {later.median().as<double>(), later.quantile(0.99).as<double>(),
                               static_cast<double>(later.max)};
            }
        }
        map.add(host.path, std::move(measurement));
        if (host.path == other_regions) {
            map.note(fmt::format("regions past the first {} are merged into {}", limits::regions, other_regions));
        }
    }
    for (const auto& [path, device] : devices_) {
        if (has_wrong_timer_) {
            map.unmeasured(path + " [device]", describe(Fault::wrong_rate), device.sum.calls);
            continue;
        }
        const std::uint64_t faults = device.sum.fault_total();
        if (faults != 0) {
            map.unmeasured(path + " [device]", "some of its commands have no time; opencl_timer says why", faults);
        }
        if (device.sum.measured != 0) {
            Measurement measurement = total(device.totals, Subject::region_device, path, device.sum.calls,
                                            faults != 0 || has_untimed_commands_);
            measurement.details().estimated = device.sum.estimated;
            map.add(path + " [device]", std::move(measurement));
        }
    }
    if (has_untimed_commands_ && !devices_.empty()) {
        map.note("the device time of regions may lack commands that could not be timed; opencl_timer says why");
    }
    if (dropped_ != 0) {
        map.unmeasured("[dropped]", "events came faster than they could be read, or from over 256 threads at once",
                       dropped_);
    }
    if (stalled_ns_ > 10'000'000) {
        map.note(fmt::format(
            "events came so fast that threads spent {:.2g} s waiting for them to be read, which is inside their "
            "regions' times. Use fewer, longer regions.",
            static_cast<double>(stalled_ns_) / 1e9));
    }
    if ((blind_spots_ & ledger::blind_spot::no_journal) != 0) {
        map.unmeasured("[regions]", "there was no room to record them. Raise 'ulimit -v', '-f' or '-n'.");
    }
    return map;
}

} // namespace clgauge::detail
