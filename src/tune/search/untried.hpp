// Finds the allowed points that have not been tried, however few the restrictions leave.
#pragma once

#include "tune/search/axes.hpp"
#include "tune/search/sweep.hpp"

#include <unordered_set>

namespace clgauge::detail {

struct CoordinatesHash {
    std::size_t operator()(const Coordinates& point) const;
};

/// For look-up only: its order differs between C++ libraries.
using PointSet = std::unordered_set<Coordinates, CoordinatesHash>;

class Untried {
public:
    /// The seed is that of `Sweep`.
    Untried(const Space& space, std::optional<std::uint64_t> seed);

    const AxisOrders& axes() const { return axes_; }

    bool contains(const Coordinates& point) const;

    /// False if it had been tried already, or is no point of these axes.
    bool remove(const Coordinates& point);

    /// One of them, after looking as hard as it takes. The same until it is removed.
    std::optional<Coordinates> any();

    /// Up to `count` of them at random, perhaps with repeats, for a small and bounded effort.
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
    std::vector<Coordinates> found_; ///< kept since the sweep passes only once; some may have been tried since
    std::size_t misses_ = 0;         ///< of the sweep, in a row
    bool swept_ = false;
};

} // namespace clgauge::detail
