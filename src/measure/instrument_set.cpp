#include "measure/instrument_set.hpp"

#include "instruments/power/power_keys.hpp"

namespace clgauge::detail {

void InstrumentSet::add(std::unique_ptr<Instrument> instrument, std::optional<TimeUnit> unit) {
    if (unit) {
        time_units_[instrument->id()] = *unit;
    }
    profiler_.add(std::move(instrument));
}

void InstrumentSet::read_into(TestResult& result) const {
    result.measurements = profiler_.measurements();
    result.time_units = time_units_;
    if (const Measurement* const frames = result.total_of(Subject::frame_latency)) {
        result.measurements.merge(frame_energy(result.measurements, result.per_call(frames->count())));
    }
}

} // namespace clgauge::detail
