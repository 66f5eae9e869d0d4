#include "session/program_result.hpp"

#include <clgauge/detail/activity_instrument.hpp>
#include <clgauge/profiler.hpp>

namespace clgauge::detail {

std::uint32_t wanted_by(const std::vector<InstrumentChoice>& instruments) {
    std::uint32_t wanted = 0;
    for (const InstrumentChoice& choice : instruments) {
        wanted |= choice.entry.replay ? choice.entry.replay->wanted : 0;
    }
    return wanted;
}

void describe_program(TestResult& result, const Activity& activity) {
    result.whole_program = true;
    result.kernel_hash = activity.kernel_hash();
    // Commands are also timed for frames, power and a trace, which no instrument here speaks for.
    if (result.total_of(Subject::overhead) == nullptr && !activity.events.empty() &&
        result.measurements.unmeasured().count("Overhead/time") == 0) {
        result.measurements.merge(overhead_keys(activity), "Overhead/");
    }
}

TestResult replay(const Recording& recording, const std::vector<InstrumentChoice>& instruments) {
    TestResult result;
    result.name = recording.name;
    result.iterations = 1;
    Profiler profiler{no_wait};
    for (const InstrumentChoice& choice : instruments) {
        if (choice.entry.replay) {
            std::unique_ptr<Instrument> instrument = choice.entry.replay->make(recording);
            if (choice.unit) {
                result.time_units[instrument->id()] = *choice.unit;
            }
            profiler.add(std::move(instrument));
        }
    }
    profiler.test_start();
    profiler.measure([] {});
    profiler.test_stop();
    result.measurements = profiler.measurements();
    const std::shared_ptr<const Activity> activity =
        recording.activity ? recording.activity : std::make_shared<Activity>();
    describe_program(result, *activity);
    for (const auto& entry : activity->busy) {
        result.devices.push_back(entry.first);
    }
    return result;
}

} // namespace clgauge::detail
