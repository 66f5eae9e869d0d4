// Host time inside OpenCL functions, and the wall time split by what it went on.
#pragma once

#include <clgauge/detail/activity_instrument.hpp>

namespace clgauge {

class OpenCLCalls : public detail::ActivityInstrument {
public:
    /// Throws `Unavailable` as `OpenCLClock` does.
    OpenCLCalls();
    explicit OpenCLCalls(std::unique_ptr<detail::ActivitySource> source) : ActivityInstrument(std::move(source)) {}

    std::string id() const override { return "OpenCLCalls"; }

    // A function that a later iteration calls took 0 ns in the earlier ones.
    bool merge_iteration(MeasurementsMap& earlier) override;

private:
    MeasurementsMap read(const detail::Activity& activity) const override;
};

} // namespace clgauge
