// Decides when a case is warm, and when it has enough samples. It reads no clock: the time spent is handed in.
#pragma once

#include "os/steady_time.hpp"
#include "stats/sample_shape.hpp"
#include "stats/stop_reason.hpp"

#include <clgauge/instrument.hpp>
#include <clgauge/settings.hpp>

namespace clgauge::detail {

/// Collects the times of iterations, on the host and on the device.
class IterationTimes {
public:
    struct Times {
        Samples samples;
        Reals in_order; ///< Only the first million times are kept here.

        void add(double ns);
    };

    void add(const Pace& pace);
    std::uint64_t count() const { return host_.samples.count; }

    const Times& host() const { return host_; }
    bool device_leads() const { return device_.samples.count != 0 && device_.samples.median() > 0; }
    const Times& leading() const { return device_leads() ? device_ : host_; }

    /// Returns true ever more seldom, since each check of the same data is another chance to be misled.
    bool is_check_due();

private:
    Times host_;
    Times device_;
    std::uint64_t next_check_ = 0;
};

/// `spent` counts from the end of the cold call, which is not among the times in `paces`.
bool is_warm(IterationTimes& paces, Nanoseconds spent, const Settings& settings);

/// `spent` includes the warm-up, and `measuring` does not.
std::optional<StopReason> reason_to_stop(IterationTimes& paces, Nanoseconds spent, Nanoseconds measuring,
                                         const Settings& settings);

} // namespace clgauge::detail
