// Finds the allowed points that have not been tried, however few the restrictions leave.
#pragma once

#include "tune/search/axis_order.hpp"
#include "tune/search/sweep.hpp"

#include <unordered_set>

namespace clgauge::detail {

struct CoordinatesHash {
    std::size_t operator()(const Coordinates& point) const;
};

/// Never iterate over one: its order differs between C++ libraries.
using PointSet = std::unordered_set<Coordinates, CoordinatesHash>;

class UntriedPoints {
public:
    /// Without a seed, points come in the order of the space.
    UntriedPoints(const Space& space, std::optional<std::uint64_t> seed);

    const AxisOrders& axes() const { return axes_; }

    bool contains(const Coordinates& point) const;

    /// Returns false if the point had been tried already, or is no point of these axes.
    bool remove(const Coordinates& point);

    /// Returns an untried point, after looking as hard as it takes. It returns the same one until that is removed.
    std::optional<Coordinates> any();

    /// Returns up to `count` untried points at random, perhaps with repeats, for a small and bounded effort.
    std::vector<Coordinates> sample(std::size_t count);

private:
    void sweep_for(std::size_t wanted, std::size_t attempts);
    Coordinates diagonal_point();
    void look_in_likely_places();

    const Space& space_;
    AxisOrders axes_;
    Sweep sweep_;
    SearchRandom random_;
    PointSet listed_;
    PointSet tried_;
    std::vector<Coordinates> history_;
    std::vector<Coordinates> found_; ///< The sweep passes only once, so its finds are kept. Some may have been tried.
    std::size_t misses_ = 0;         ///< The sweep has met so many refused points in a row.
    bool swept_ = false;
};

} // namespace clgauge::detail
