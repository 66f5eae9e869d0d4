#include "session/program_instruments.hpp"

#include "diagnose/loop.hpp"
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
    const std::uint64_t origin =
        activity.history->process_start != 0 ? activity.history->process_start : recording.start;
    std::optional<Loop> loop = find_loop(*activity.history, std::min(origin, recording.start));
    if (loop) {
        loop->start_skipped = origin < recording.start;
    }
    return loop;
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
