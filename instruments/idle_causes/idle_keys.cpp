#include "instruments/idle_causes/idle_keys.hpp"

#include "instruments/wrong_timers.hpp"
#include "opencl/errors.hpp"

#include <cmath>
#include <numeric>

namespace clgauge::detail {
namespace {

/// Holds the causes while the time that is not theirs is taken out.
struct CorrectedCauses {
    decltype(IdleTimes::causes) ns;

    std::uint64_t sum() const { return std::accumulate(ns.begin(), ns.end(), std::uint64_t{0}); }

    /// Takes from each cause in turn for as long as that has time left, and returns how much it took.
    double deduct(std::initializer_list<IdleCause> order, double amount) {
        const auto wanted = static_cast<std::uint64_t>(std::llround(std::max(amount, 0.0)));
        std::uint64_t taken = 0;
        for (const IdleCause cause : order) {
            const std::uint64_t part = std::min(ns[index_of(cause)], wanted - taken);
            ns[index_of(cause)] -= part;
            taken += part;
        }
        return static_cast<double>(taken);
    }

    /// Events slow the calls that enqueue and the starts of commands, and are read between the program's calls.
    void deduct(const Overhead& added) {
        using C = IdleCause;
        double taken = deduct({C::launching, C::transferring}, added.enqueuing);
        taken += deduct({C::host_code}, added.reading);
        deduct({C::launching, C::waking, C::transferring, C::host_code}, added.total() - taken);
    }
};

/// Returns the ns that the commands which are not on the timeline are estimated to have run for.
double time_of_skipped_launches(const Activity& activity) {
    long double ns = 0;
    for (const auto& [device, sum] : activity.sums_by_device()) {
        if (const auto busy = activity.busy.find(device); sum.skipped != 0 && busy != activity.busy.end()) {
            ns += std::max(0.0L, sum.ns - busy->second.placed);
        }
    }
    return static_cast<double>(ns);
}

} // namespace

MeasurementsMap unmeasured_idle_time(const std::string& reason) {
    MeasurementsMap map;
    map.unmeasured("[causes]", reason, 1, Subject::device_idle);
    return map;
}

std::map<std::string, double> idle_shares(const IdleTimes& times, std::uint64_t from, std::uint64_t to,
                                          const Overhead& added) {
    const auto& notes = times.progress;
    const auto first = std::find_if(notes.begin(), notes.end(), [&](const auto& note) { return note.first >= from; });
    const auto last = std::find_if(notes.rbegin(), notes.rend(), [&](const auto& note) { return note.first <= to; });
    if (first == notes.end() || last == notes.rend() || last->first < first->first + (to - from) / 2 || to <= from) {
        return {};
    }
    CorrectedCauses causes{};
    std::transform(last->second.begin(), last->second.end(), first->second.begin(), causes.ns.begin(), std::minus<>{});
    const auto idle = static_cast<double>(causes.sum());
    const double covered = static_cast<double>(last->first - first->first) / static_cast<double>(to - from);
    causes.deduct(added.scaled(covered));
    std::map<std::string, double> shares;
    for (std::size_t i = 0; i < idle_cause_names.size() && idle > 0; ++i) {
        shares[idle_cause_names[i]] = static_cast<double>(causes.ns[i]) / idle;
    }
    return shares;
}

MeasurementsMap idle_keys(const IdleTimes& times, const Activity& activity, std::uint64_t wall,
                          const std::variant<Overhead, NoCalibration>& overhead) {
    Sum commands;
    for (const auto& [device, sum] : activity.sums_by_device()) {
        commands.add(sum);
    }
    if ((activity.blind_spots & ledger::blind_spot::no_journal) != 0) {
        return unmeasured_idle_time("there was no room to record single events. Raise 'ulimit -v', '-f' or '-n'.");
    }
    if (!devices_with_wrong_timers(activity).empty()) {
        return unmeasured_idle_time(describe(Fault::wrong_rate));
    }
    if (commands.calls != 0 && commands.measured == 0) {
        return unmeasured_idle_time("no command has a time; opencl_timer says why");
    }

    using C = IdleCause;
    CorrectedCauses causes{times.causes};
    // What lies beyond the wall time is the starting and stopping of other instruments.
    causes.deduct({C::host_code}, static_cast<double>(causes.sum() + times.busy) - static_cast<double>(wall));
    const CorrectedCauses measured = causes;
    // The ledger also has the builds and waits that never reached the journal, which would pass for host code.
    const double unreturned =
        causes.deduct({C::host_code}, static_cast<double>(activity.phases[index_of(Phase::building)] +
                                                          activity.phases[index_of(Phase::waiting)]) -
                                          static_cast<double>(times.in_builds_and_waits));
    causes.deduct({C::waking, C::transferring, C::launching, C::host_code}, time_of_skipped_launches(activity));

    MeasurementsMap map;
    const auto note_if = [&](bool holds, const char* text) {
        if (holds) {
            map.note(text);
        }
        return holds;
    };
    if (const auto* const added = std::get_if<Overhead>(&overhead)) {
        causes.deduct(*added);
    } else {
        map.note("the causes of idle time include what timing cost, since that is not known");
    }
    const auto matters = [&](auto ns) { return 100 * static_cast<double>(ns) > static_cast<double>(measured.sum()); };
    note_if(activity.busy.size() > 1, "idle time is the time in which none of the devices ran a command");
    note_if(matters(times.late),
            "some commands or calls were reported too late to be placed, so the causes of idle time are estimates");
    note_if(matters(times.blind), "commands from before the measuring began may have run in what counts as idle time");
    note_if(matters(times.stalled), "the program had to wait while clgauge read its events, which counts as host code");
    const bool is_sampled =
        note_if(commands.skipped != 0,
                "--sample hides most launches, so the causes of idle time are rough. Leave it out to find them.");
    const bool lacks_runs =
        note_if(commands.fault_total() != 0 || activity.lacks_commands() || activity.unknown_commands.count != 0,
                "some commands have no time, so the device counts as idle while they ran");
    const bool lacks_events =
        note_if(times.dropped_events != 0, "events were dropped, so idle time may have the wrong cause");
    const bool lacks_calls =
        note_if(matters(unreturned), "the causes of idle time lack a build or a wait that was not seen to return");

    for (std::size_t i = 0; i < idle_cause_names.size(); ++i) {
        const std::uint64_t stalled = i == index_of(C::host_code) ? times.stalled : 0;
        const std::uint64_t doubt = measured.ns[i] - causes.ns[i] + times.late + times.blind + stalled;
        Measurement cause{causes.ns[i], "ns"};
        Details& details = cause.details();
        details.subject = Subject::device_idle;
        details.name = idle_cause_names[i];
        // As for the host's time, a doubt of under 1% does not make an estimate.
        details.estimated = is_sampled || lacks_runs || lacks_events || doubt > measured.ns[i] / 100;
        details.partial = lacks_events || lacks_calls;
        map.add(idle_cause_names[i], std::move(cause));
    }
    return map;
}

} // namespace clgauge::detail
