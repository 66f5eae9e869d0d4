// Device time of every OpenCL command, from its profiling event.
#pragma once

#include <clgauge/detail/activity_instrument.hpp>
#include <clgauge/instruments/wall_clock.hpp>
#include <clgauge/settings.hpp>

namespace clgauge {
namespace detail {
class CommandLog;
}

/// This is `opencl_timer`, or with `Reading::timestamps`, `opencl_timestamps`. It never waits: a command that is still
/// running at `stop` is unmeasured.
class OpenCLClock : public detail::ActivityInstrument {
public:
    /// Throws `Unavailable` if there is no OpenCL platform, or the program's calls do not come through clgauge.
    explicit OpenCLClock(const Settings& settings = {}, Reading reading = Reading::duration);
    OpenCLClock(std::unique_ptr<detail::ActivitySource> source, Reading reading);
    ~OpenCLClock() override;

    std::string id() const override;
    void test_start() override;
    MeasurementsMap test_measurements() const override;
    Pace pace() const override;

    // A kernel's key gains its program or device once a second one turns up, in whichever iteration.
    bool merge_iteration(MeasurementsMap& earlier) override;

private:
    MeasurementsMap read(const detail::Activity& activity) const override;
    MeasurementsMap keyed(const detail::CommandLog& log) const;

    Reading reading_;
    std::unique_ptr<detail::CommandLog> log_;
};

} // namespace clgauge
