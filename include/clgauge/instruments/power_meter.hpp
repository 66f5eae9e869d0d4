// Energy per iteration and mean power, for each rail and their total.
#pragma once

#include <clgauge/rail.hpp>
#include <clgauge/settings.hpp>

namespace clgauge {

class PowerMeter : public Instrument {
public:
    /// Reads the machine's rails and the registered ones. Throws `Unavailable` if none can be read.
    explicit PowerMeter(const Settings& settings = {});
    /// Reads these alone.
    explicit PowerMeter(const std::vector<std::shared_ptr<Rail>>& rails, const Settings& settings = {});
    ~PowerMeter() override;

    std::string id() const override { return "Power"; }
    Placement placement() const override { return Placement::own_pass; }
    void test_start() override;
    void start() override;
    void stop() override;
    bool wants_more() override;
    void test_stop() override;

    // One iteration is too short for a sensor, so there are results only for all of them together.
    MeasurementsMap measurements() const override { return {}; }
    MeasurementsMap test_measurements() const override;
    bool merge_iteration(MeasurementsMap& earlier) override;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace clgauge
