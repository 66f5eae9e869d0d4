// Builds a rail's energy over time from its readings. It reads no clock: every time is handed in, in steady ns.
#pragma once

#include "sensors/found_rail.hpp"

#include <cmath>

namespace clgauge::detail {

/// The reading was current at some moment from `time - slack` to `time + slack`.
struct Observation {
    std::uint64_t time = 0;
    std::uint64_t slack = 0;
    Rail::Reading reading;
    std::optional<std::uint64_t> steps = {}; ///< If set, `time` is that of an update, this many after the last.
};

class EnergyTrace {
public:
    /// All fields but `time` and `slack` count up from the first point.
    struct Point {
        std::uint64_t time = 0;
        std::uint64_t slack = 0;
        double joules = 0;
        std::uint64_t updates = 0;
        std::uint64_t unknown = 0; ///< The energy of this many ns is filled in, after a reset or failed reads.
    };

    /// A driver keeps its reading fresh, but a user's rail that states no period may repeat a stale one.
    explicit EnergyTrace(Rail::Description description, bool is_user_rail = false, Nanoseconds read_every = {},
                         PowerRange range = {})
        : description_(std::move(description)), is_user_rail_(is_user_rail), read_every_(read_every), range_(range) {}

    /// A reading that cannot be true counts as a failed read.
    void add(const Observation& observation);
    void forget_before(std::uint64_t time);

    /// A counter has a point at each change. Old points are thinned out, so memory is bounded.
    const std::vector<Point>& points() const { return points_; }
    bool is_counter() const { return description_.quantity == Rail::Quantity::joules; }
    std::optional<double> last_value() const { return last_value_; }
    bool may_be_stale() const { return is_user_rail_ && !is_counter() && !description_.period; }
    /// Returns the difference between the highest and the lowest power read.
    double swing() const { return std::max(0.0, peak_watts_ - min_watts_); }
    bool is_failing() const { return last_read_failed_; }
    const std::string& last_problem() const { return last_problem_; }

    /// Returns the ns by which the rail's readings trail the power.
    std::uint64_t lag() const;

    /// Returns the observed time between updates if that can be told, and otherwise the stated one.
    std::optional<Nanoseconds> period() const;
    Nanoseconds period_or_guess() const { return period().value_or(std::chrono::milliseconds{100}); }

private:
    void add_power(std::uint64_t time, double watts);
    /// Returns false if the reading is not believed yet.
    bool add_count(const Observation& observation, double joules);
    /// Returns the joules gained since the last reading, or nothing for a reset or a jump.
    std::optional<double> gain_to(double joules, std::uint64_t longest_step) const;
    void note_change(std::uint64_t time, std::uint64_t updates);
    void append(const Point& point);

    Rail::Description description_;
    bool is_user_rail_;
    Nanoseconds read_every_;
    PowerRange range_;
    std::vector<Point> points_;
    std::optional<double> last_value_;
    std::uint64_t last_seen_ = 0; ///< `last_value_` was still current at this time or later.
    std::string last_problem_;
    double recent_watts_ = 0;
    double peak_watts_ = 0;
    double min_watts_ = HUGE_VAL;
    std::uint64_t readings_ = 0;
    std::uint64_t first_change_ = 0;
    std::uint64_t last_change_ = 0;
    std::uint64_t updates_at_first_change_ = 0;
    bool last_read_failed_ = false;
    bool has_ignored_reading_ = false;
};

} // namespace clgauge::detail
