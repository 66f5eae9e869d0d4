// Tells which values of an axis lie near each other.
#pragma once

#include "tune/search/random.hpp"
#include "tune/space.hpp"

namespace clgauge::detail {

class AxisOrder {
public:
    explicit AxisOrder(const Axis& axis);

    std::size_t size() const { return sorted_.size(); }

    /// The values of an axis that is not numeric keep the order in which they came, which may mean nothing.
    bool is_numeric() const { return numeric_; }

    /// Returns a position from 0 for the least value to 1 for the greatest.
    float position(std::uint32_t index) const;

    /// Returns the index of the value nearest to that position.
    std::uint32_t at(float position) const;

    bool is_power_of_two(std::uint32_t index) const { return power_of_two_[index]; }

    /// Returns all the other values or, on a long axis, a few at each scale of distance.
    std::vector<std::uint32_t> alternatives(std::uint32_t index, SearchRandom& random) const;

    /// Returns another value if there is one. A near value is likelier than a far one.
    std::uint32_t step(std::uint32_t index, SearchRandom& random) const;

private:
    bool numeric_ = true;
    std::vector<std::uint32_t> sorted_;
    std::vector<std::uint32_t> rank_;
    std::vector<bool> power_of_two_;
};

using AxisOrders = std::vector<AxisOrder>;

/// Each axis on which the points differ adds up to 1 for the distance, and 0.1 for differing at all.
double distance_along(const AxisOrders& axes, const Coordinates& a, const Coordinates& b);

/// Returns the point after so many random steps, each along a random axis.
Coordinates random_walk(const AxisOrders& axes, Coordinates point, std::size_t steps, SearchRandom& random);

} // namespace clgauge::detail
