// Which values of an axis lie near each other.
#pragma once

#include "tune/search/random.hpp"
#include "tune/space.hpp"

namespace clgauge::detail {

class AxisOrder {
public:
    explicit AxisOrder(const Axis& axis);

    std::size_t size() const { return sorted_.size(); }

    /// Otherwise the values keep the order they came in, which may mean nothing.
    bool is_numeric() const { return numeric_; }

    /// From 0 for the least value to 1 for the greatest.
    float position(std::uint32_t index) const;

    /// The value nearest to that position.
    std::uint32_t at(float position) const;

    bool is_power_of_two(std::uint32_t index) const { return power_of_two_[index]; }

    /// Every other value; on a long axis, a few at each scale of distance.
    std::vector<std::uint32_t> alternatives(std::uint32_t index, SearchRandom& random) const;

    /// Another value if there is one, more likely near than far.
    std::uint32_t step(std::uint32_t index, SearchRandom& random) const;

private:
    bool numeric_ = true;
    std::vector<std::uint32_t> sorted_;
    std::vector<std::uint32_t> rank_;
    std::vector<bool> power_of_two_;
};

using AxisOrders = std::vector<AxisOrder>;

AxisOrders orders_of(const Space& space);

/// Each axis on which they differ adds up to 1, and a little for differing at all.
double distance_along(const AxisOrders& axes, const Coordinates& a, const Coordinates& b);

/// The point after a step on each of up to `steps` axes.
Coordinates wander_from(const AxisOrders& axes, Coordinates point, std::size_t steps, SearchRandom& random);

} // namespace clgauge::detail
