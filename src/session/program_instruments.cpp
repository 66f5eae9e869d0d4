#include "session/program_instruments.hpp"

#include "diagnose/loop.hpp"
#include "instruments/idle_causes/idle_keys.hpp"
#include "measure/instrument_set.hpp"

namespace clgauge::detail {
namespace {

std::vector<DeviceDescription> busy_devices(const Activity& activity) {
    std::vector<DeviceDescription> devices;
    devices.reserve(activity.busy.size());
    for (const auto& entry : activity.busy) {
        devices.push_back(entry.first);
    }
    return devices;
}

std::optional<Loop> loop_in(const Recording& recording, const Activity& activity) {
    // A repeat would seem to hold less than it does if commands went unseen.
    if (activity.history == nullptr || activity.several_processes || activity.lost != 0 ||
        (activity.blind_spots & ledger::blind_spot::hides_commands) != 0) {
        return std::nullopt;
    }
    std::optional<Loop> loop = find_loop(*activity.history, recording.origin(), recording.steps.get());
    if (loop) {
        loop->start_skipped = recording.origin() < recording.start;
    }
    return loop;
}

void explain_idle_time(Loop& loop, const Recording& recording) {
    const std::variant<Overhead, NoCalibration> overhead = overhead_of(*recording.activity);
    if (!loop.busy_ns || !recording.idle || loop.times_estimated || !std::holds_alternative<Overhead>(overhead)) {
        return;
    }
    double commands = 0;
    for (const auto& [device, sum] : recording.activity->sums_by_device()) {
        commands += static_cast<double>(sum.calls);
    }
    // The first repeats may still build programs and fill caches, as no later one does.
    const std::uint64_t length = loop.end_ns - loop.start_ns;
    const std::uint64_t warm_up = std::min(length / 3, loop.period_ns * (4 + loop.repeats / 50));
    const double in_loop = static_cast<double>(loop.repeats * (loop.launches + loop.transfers)) *
                           static_cast<double>(length - warm_up) / std::max(static_cast<double>(length), 1.0);
    for (const auto& [cause, share] :
         idle_shares(*recording.idle, recording.origin() + loop.start_ns + warm_up, recording.origin() + loop.end_ns,
                     std::get<Overhead>(overhead).scaled(in_loop / std::max(commands, in_loop)))) {
        loop.idle_ns[cause] = static_cast<std::uint64_t>(share * static_cast<double>(loop.period_ns - *loop.busy_ns));
    }
}

} // namespace

ProgramInstruments::ProgramInstruments(const std::vector<InstrumentChoice>& chosen, const Settings& settings) {
    for (const InstrumentChoice& choice : chosen) {
        if (choice.entry.watch != nullptr) {
            set_up_instrument(
                choice, [&] { watchers_.push_back(choice.entry.watch(settings)); }, skipped_);
        } else {
            (choice.entry.replay ? replayed_ : others_).push_back(choice);
        }
    }
}

std::uint32_t ProgramInstruments::shown() const {
    std::uint32_t bits = 0;
    for (const InstrumentChoice& choice : replayed_) {
        bits |= choice.entry.replay->wanted;
    }
    return bits;
}

std::uint32_t ProgramInstruments::wanted() const {
    std::uint32_t bits = shown();
    bits |= (bits & wants::commands) != 0 ? wants::trail : 0;
    for (const auto& watcher : watchers_) {
        bits |= watcher->wanted();
    }
    return bits;
}

void ProgramInstruments::start() {
    for (const auto& watcher : watchers_) {
        watcher->start();
    }
}

void ProgramInstruments::forget_before(std::uint64_t time) {
    for (const auto& watcher : watchers_) {
        watcher->forget_before(time);
    }
}

TestResult ProgramInstruments::replay(const Recording& recording) const {
    InstrumentSet instruments{no_wait};
    for (const InstrumentChoice& choice : replayed_) {
        instruments.add(choice.entry.replay->make(recording), choice.unit);
    }
    instruments.profiler().test_start();
    instruments.profiler().measure([] {});
    instruments.profiler().test_stop();

    TestResult result{recording.name};
    result.whole_program = true;
    result.iterations = 1;
    instruments.read_into(result);
    if (const Activity* const activity = recording.activity.get()) {
        result.kernel_hash = activity->kernel_hash();
        result.devices = busy_devices(*activity);
        result.loop = loop_in(recording, *activity);
        if (const Measurement* const cause = result.total_of(Subject::device_idle);
            result.loop && cause != nullptr && !cause->details().partial) {
            explain_idle_time(*result.loop, recording);
        }
        result.rejected = activity->rejections.count;
        // Commands are also timed for frames, power and a trace, none of which states that cost.
        if (!activity->events.empty() && result.total_of(Subject::overhead) == nullptr &&
            !result.lacks(Subject::overhead)) {
            result.measurements.merge(overhead_keys(*activity), "Overhead/");
        }
    }
    return result;
}

void ProgramInstruments::add_machine(std::vector<TestResult>& results, const std::vector<Recording>& processes,
                                     std::uint64_t from, std::uint64_t to) const {
    for (const auto& watcher : watchers_) {
        std::vector<const Activity*> activities;
        for (const Recording& process : processes) {
            if (process.activity != nullptr) {
                activities.push_back(process.activity.get());
            }
        }
        const Recording program{{}, 0, from, to, true, std::make_shared<Activity>(sum_of_processes(activities)), {}};
        TestResult& whole = results.front();
        whole.measurements.merge(watcher->program_keys(
            program, program.activity->busy.empty() ? whole.devices : busy_devices(*program.activity)));
        auto result = results.end() - static_cast<std::ptrdiff_t>(processes.size());
        for (const Recording& process : processes) {
            result->measurements.merge(watcher->process_keys(process, processes, result->devices));
            ++result;
        }
    }
}

} // namespace clgauge::detail
