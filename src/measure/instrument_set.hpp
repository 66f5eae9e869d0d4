// Holds instruments that measure together. Their readings enter a result only here.
#pragma once

#include "results/results.hpp"

#include <clgauge/profiler.hpp>

namespace clgauge::detail {

class InstrumentSet {
public:
    explicit InstrumentSet(std::function<void()> wait) : profiler_(std::move(wait)) {}

    /// The instrument's times are shown in `unit`, if there is one.
    void add(std::unique_ptr<Instrument> instrument, std::optional<TimeUnit> unit);
    Profiler& profiler() { return profiler_; }

    /// Stores the measurements and what follows from several of them. `result.iterations` must already be set.
    void read_into(TestResult& result) const;

private:
    Profiler profiler_;
    std::map<std::string, TimeUnit> time_units_;
};

} // namespace clgauge::detail
