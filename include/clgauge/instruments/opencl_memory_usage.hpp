// The buffers, images and SVM that are allocated between start and stop.
#pragma once

#include <clgauge/detail/activity_instrument.hpp>

namespace clgauge {

class OpenCLMemoryUsage : public detail::ActivityInstrument {
public:
    /// Throws `Unavailable` as `OpenCLClock` does.
    OpenCLMemoryUsage();
    explicit OpenCLMemoryUsage(std::unique_ptr<detail::ActivitySource> source)
        : ActivityInstrument(std::move(source)) {}

    std::string id() const override { return "OpenCLMemoryUsage"; }

private:
    MeasurementsMap read(const detail::Activity& activity) const override;
};

} // namespace clgauge
