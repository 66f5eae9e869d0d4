// Finds an allowed point near one that is refused.
#include "tune/search/search.hpp"
#include "tune/search/untried.hpp"

#include <limits>

namespace clgauge::detail {
namespace {

/// Keeps the nearest of the allowed points that it is offered.
class NearestAllowed {
public:
    NearestAllowed(const Untried& allowed, const Coordinates& wanted) : allowed_(allowed), wanted_(wanted) {}

    const std::optional<Coordinates>& point() const { return point_; }

    void offer(const Coordinates& point) {
        const double distance = distance_along(allowed_.axes(), point, wanted_);
        if (distance < distance_ && allowed_.contains(point)) {
            point_ = point;
            distance_ = distance;
        }
    }

    /// Offers what differs from `start` on one axis.
    void offer_beside(const Coordinates& start, SearchRandom& random) {
        for (std::size_t axis = 0; axis < start.size(); ++axis) {
            Coordinates point = start;
            point[axis] = wanted_[axis];
            offer(point);
            for (const std::uint32_t index : allowed_.axes()[axis].alternatives(start[axis], random)) {
                point[axis] = index;
                offer(point);
            }
        }
    }

private:
    const Untried& allowed_;
    const Coordinates& wanted_;
    std::optional<Coordinates> point_;
    double distance_ = std::numeric_limits<double>::infinity();
};

} // namespace

std::optional<Coordinates> allowed_near(const Space& space, const Coordinates& wanted) {
    Untried allowed{space, std::nullopt};
    if (allowed.contains(wanted)) {
        return wanted;
    }
    NearestAllowed nearest{allowed, wanted};
    if (!space.listed.empty()) {
        for (const Coordinates& point : space.listed) {
            nearest.offer(point);
        }
        return nearest.point();
    }
    SearchRandom random{0};
    nearest.offer_beside(wanted, random);
    constexpr int attempts = 20'000;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        nearest.offer(wander_from(allowed.axes(), wanted, 2 + random.below(wanted.size() + 1), random));
    }
    if (const auto far = nearest.point() ? std::nullopt : allowed.any()) {
        nearest.offer(*far);
    }
    for (std::optional<Coordinates> start; start != nearest.point();) {
        start = nearest.point();
        if (start) {
            nearest.offer_beside(*start, random);
        }
    }
    return nearest.point();
}

} // namespace clgauge::detail
