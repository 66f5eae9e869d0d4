// Reports the processor's hardware counters, summed over the threads of this process.
#include "os/perf_counters.hpp"

#include <clgauge/instruments/pmu.hpp>

#include <cerrno>
#include <cmath>

namespace clgauge {

using namespace detail;

struct Pmu::State {
    struct Thread {
        CounterGroup group;
        std::optional<CounterReading> at_start = {};
        std::optional<CounterReading> at_stop = {};
    };

    /// The calling thread comes last, so that it counts none of the others' readings.
    void open() {
        threads.clear();
        for (const int thread : own_threads()) {
            if (CounterGroup group{thread}; group.error_of(0) != ESRCH) { // ESRCH means that the thread has ended.
                threads.push_back({std::move(group)});
            }
        }
    }

    void add_counter(MeasurementsMap& map, std::size_t counter) const {
        long double count = 0;
        bool is_scaled = false;
        for (const auto& [group, from, to] : threads) {
            if (const int error = group.error_of(group.is_open() ? counter : 0); error != 0 || !from || !to) {
                map.unmeasured(counter_names[counter],
                               error != 0 ? describe_counter_error(error) : "it could not be read");
                return;
            }
            const std::uint64_t enabled = to->enabled - from->enabled;
            const std::uint64_t running = to->running - from->running;
            if (running == 0 && enabled != 0) {
                map.unmeasured(counter_names[counter], "others had the counters, or it ran on cores of another kind");
                return;
            }
            const long double scale = running < enabled ? static_cast<long double>(enabled) / running : 1;
            count += std::round((to->counts[counter] - from->counts[counter]) * scale);
            is_scaled = is_scaled || running < enabled;
        }
        Measurement measurement{count, "count"};
        measurement.details().estimated = is_scaled;
        map.add(counter_names[counter], std::move(measurement));
    }

    std::vector<Thread> threads;
};

Pmu::Pmu() : state_(std::make_unique<State>()) {
    state_->open();
    if (const int error = state_->threads.empty() ? ESRCH : state_->threads.back().group.error_of(0); error != 0) {
        throw Unavailable{describe_counter_error(error)};
    }
}

Pmu::~Pmu() = default;

void Pmu::test_start() {
    state_->open();
}

void Pmu::start() {
    for (State::Thread& thread : state_->threads) {
        thread.at_start = thread.group.read();
    }
}

void Pmu::stop() {
    for (auto thread = state_->threads.rbegin(); thread != state_->threads.rend(); ++thread) {
        thread->at_stop = thread->group.read();
    }
}

MeasurementsMap Pmu::measurements() const {
    MeasurementsMap map;
    for (std::size_t counter = 0; counter < counter_names.size(); ++counter) {
        state_->add_counter(map, counter);
    }
    return map;
}

} // namespace clgauge
