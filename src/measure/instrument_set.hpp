// Instruments that measure together, and the one place where their readings enter a result.
#pragma once

#include "results/results.hpp"

#include <clgauge/profiler.hpp>

namespace clgauge::detail {

class InstrumentSet {
public:
    explicit InstrumentSet(std::function<void()> wait) : profiler_(std::move(wait)) {}

    /// `unit` is the one in which its times are shown, if one was asked for.
    void add(std::unique_ptr<Instrument> instrument, std::optional<TimeUnit> unit);
    Profiler& profiler() { return profiler_; }

    /// Gives the result what the instruments have measured, and what follows from several of them. It must have its
    /// number of iterations.
    void read_into(TestResult& result) const;

private:
    Profiler profiler_;
    std::map<std::string, TimeUnit> time_units_;
};

} // namespace clgauge::detail
