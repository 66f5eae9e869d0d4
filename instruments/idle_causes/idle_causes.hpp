// The instrument that says why the device was idle.
#pragma once

#include "instruments/idle_causes/idle_log.hpp"
#include "instruments/recording.hpp"
#include "opencl/subscription.hpp"

namespace clgauge::detail {

class IdleCauses : public Instrument {
public:
    static constexpr std::uint32_t wanted = wants::commands | wants::calls | wants::timeline;

    /// Throws `Unavailable`.
    explicit IdleCauses(const Settings& settings);

    std::string id() const override;
    void start() override;
    void stop() override;
    MeasurementsMap measurements() const override;
    Influence influence() const override { return Influence::disturbs; }
    MeasurementsMap overhead() const override { return overhead_keys(*last_); }

private:
    IdleLog log_;
    Subscription subscription_;
    std::uint64_t end_ = 0;
    std::shared_ptr<const Activity> last_;
};

std::unique_ptr<Instrument> replayed_idle_causes(const Recording& recording);

} // namespace clgauge::detail
