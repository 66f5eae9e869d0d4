// The two halves of `region_timer`: the time of each region, and of each frame and its stages.
#pragma once

#include <clgauge/instrument.hpp>
#include <clgauge/settings.hpp>

#include <memory>

namespace clgauge {
namespace detail {

struct Activity;
class RegionSink;
class Subscription;

class RegionInstrument : public Instrument {
public:
    ~RegionInstrument() override;

    void test_start() override;
    void start() override;
    void stop() override;
    Influence influence() const override { return Influence::disturbs; }
    MeasurementsMap overhead() const override;

    // Which frames are whole shows only beside the others, so there are results only for all iterations together.
    MeasurementsMap measurements() const override { return {}; }
    MeasurementsMap test_measurements() const override;

protected:
    RegionInstrument(std::unique_ptr<RegionSink> sink, const Settings& settings);

private:
    std::unique_ptr<RegionSink> sink_;
    std::unique_ptr<Subscription> subscription_;
    std::shared_ptr<const Activity> last_;
};

} // namespace detail

class RegionTimer : public detail::RegionInstrument {
public:
    explicit RegionTimer(const Settings& settings = {});
    std::string id() const override { return "Region"; }
};

class FrameTimer : public detail::RegionInstrument {
public:
    explicit FrameTimer(const Settings& settings = {});
    std::string id() const override { return "Frame"; }
};

} // namespace clgauge
