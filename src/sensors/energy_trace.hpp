// A rail's energy over time, from its readings. It reads no clock: every time is handed in, in steady ns.
#pragma once

#include "sensors/found_rail.hpp"

#include <cmath>

namespace clgauge::detail {

/// A reading, which was current at some moment from `time - slack` to `time + slack`.
struct Observation {
    std::uint64_t time = 0;
    std::uint64_t slack = 0;
    Rail::Reading reading;
    std::optional<std::uint64_t> steps = {}; ///< set if `time` is that of an update, so many after the last one's
};

class EnergyTrace {
public:
    /// All but `time` and `slack` count up from the first point.
    struct Point {
        std::uint64_t time = 0;
        std::uint64_t slack = 0;
        double joules = 0;
        std::uint64_t updates = 0;
        std::uint64_t unknown = 0; ///< ns whose energy is filled in, for a reset or failed reads
    };

    /// A driver keeps its reading fresh. With `is_foreign`, one that stays the same may be stale, unless a period is
    /// stated.
    explicit EnergyTrace(Rail::Description description, bool is_foreign = false, Nanoseconds read_every = {},
                         PowerRange range = {})
        : description_(std::move(description)), is_foreign_(is_foreign), read_every_(read_every), range_(range) {}

    /// A reading that cannot be true counts as a failed read.
    void add(const Observation& observation);
    void forget_before(std::uint64_t time);

    /// For a counter, one at each change. Old ones are thinned out, so memory is bounded.
    const std::vector<Point>& points() const { return points_; }
    bool is_counter() const { return description_.quantity == Rail::Quantity::joules; }
    std::optional<double> last_value() const { return last_value_; }
    bool may_be_stale() const { return is_foreign_ && !is_counter() && !description_.period; }
    /// Between the lowest and the highest power read.
    double swing() const { return std::max(0.0, peak_watts_ - least_watts_); }
    bool is_failing() const { return failed_since_; }
    const std::string& last_problem() const { return last_problem_; }

    /// How long after a moment the rail tells of it.
    std::uint64_t lag() const;

    /// As seen, if it can be; otherwise the stated one.
    std::optional<Nanoseconds> period() const;
    Nanoseconds period_or_guess() const { return period().value_or(std::chrono::milliseconds{100}); }

private:
    void add_power(std::uint64_t time, double watts);
    /// False if the reading is not believed yet.
    bool add_count(const Observation& observation, double joules);
    /// Empty for a reset or a jump.
    std::optional<double> gain_to(double joules, std::uint64_t longest_step) const;
    void note_change(std::uint64_t time, std::uint64_t updates);
    void append(const Point& point);

    Rail::Description description_;
    bool is_foreign_;
    Nanoseconds read_every_;
    PowerRange range_;
    std::vector<Point> points_;
    std::optional<double> last_value_;
    std::uint64_t last_seen_ = 0; ///< the earliest moment at which `last_value_` may last have been current
    std::string last_problem_;
    double recent_watts_ = 0;
    double peak_watts_ = 0;
    double least_watts_ = HUGE_VAL;
    std::uint64_t readings_ = 0;
    std::uint64_t first_change_ = 0;
    std::uint64_t last_change_ = 0;
    std::uint64_t updates_at_first_change_ = 0;
    bool failed_since_ = false;
    bool has_dropped_ = false;
};

} // namespace clgauge::detail
