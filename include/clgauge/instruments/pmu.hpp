// The processor's counters of cycles, instructions and misses: in user mode, for all threads of the process.
#pragma once

#include <clgauge/instrument.hpp>

#include <memory>

namespace clgauge {

class Pmu : public Instrument {
public:
    /// Throws `Unavailable` where there are no counters, or they are not allowed.
    Pmu();
    ~Pmu() override;

    std::string id() const override { return "PMU"; }
    Placement placement() const override { return Placement::innermost; }
    void test_start() override;
    void start() override;
    void stop() override;
    MeasurementsMap measurements() const override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace clgauge
