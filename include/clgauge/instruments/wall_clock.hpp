// Time by any std::chrono-style clock.
#pragma once

#include <clgauge/instrument.hpp>

#include <chrono>

namespace clgauge {

enum class Reading { duration, timestamps };

/// `Clock` needs a `now()` that returns a `std::chrono::time_point`. It may be a member, so a clock may have state.
/// If it has a `problem()`, that may give the reason why the last time cannot be told.
template <typename Clock = std::chrono::steady_clock>
class WallClock : public Instrument {
public:
    /// Measures the wall time of a case.
    explicit WallClock(Clock clock = {})
        : WallClock(std::move(clock), "Wall clock", Reading::duration, {}, Subject::wall_time) {}

    /// Measures some other time. The key is `<id> time` unless one is given.
    explicit WallClock(Clock clock, std::string id, Reading reading = Reading::duration, std::string key = {},
                       Subject subject = Subject::other)
        : clock_(std::move(clock)), id_(std::move(id)), key_(key.empty() ? id_ + " time" : std::move(key)),
          reading_(reading), subject_(subject) {}

    std::string id() const override { return id_; }
    Placement placement() const override { return Placement::innermost; }
    Influence influence() const override {
        return reading_ == Reading::timestamps ? Influence::pairs_with_disturbers : Influence::none;
    }
    void start() override { start_ = clock_.now(); }
    void stop() override { stop_ = clock_.now(); }

    Pace pace() const override { return {static_cast<double>(nanoseconds(stop_ - start_)), {}}; }

    MeasurementsMap measurements() const override {
        MeasurementsMap map;
        if (reading_ == Reading::timestamps) {
            map.add("[start]" + key_, {nanoseconds(start_.time_since_epoch()), "ns", Measurement::Kind::stamp});
            map.add("[end]" + key_, {nanoseconds(stop_.time_since_epoch()), "ns", Measurement::Kind::stamp});
        } else if (const std::optional<std::string> problem = problem_of(clock_, 0)) {
            map.unmeasured(key_, *problem);
        } else if (stop_ < start_) {
            map.unmeasured(key_, "the clock went backwards");
        } else {
            Measurement elapsed{nanoseconds(stop_ - start_), "ns"};
            elapsed.details().subject = subject_;
            map.add(key_, std::move(elapsed));
        }
        return map;
    }

private:
    using TimePoint = decltype(std::declval<Clock&>().now());

    // It goes through long double, which neither overflows on an odd period nor drops a fraction of a nanosecond.
    static Number nanoseconds(typename TimePoint::duration duration) {
        return std::chrono::duration<long double, std::nano>{duration}.count();
    }

    template <typename Any>
    static auto problem_of(const Any& clock, int /*preferred*/) -> decltype(clock.problem()) {
        return clock.problem();
    }
    static std::nullopt_t problem_of(const Clock& /*clock*/, long /*otherwise*/) { return std::nullopt; }

    Clock clock_;
    std::string id_;
    std::string key_;
    Reading reading_;
    Subject subject_;
    TimePoint start_{};
    TimePoint stop_{};
};

} // namespace clgauge
