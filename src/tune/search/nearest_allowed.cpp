// Finds an allowed point near one that is refused.
#include "tune/search/search.hpp"
#include "tune/search/untried_points.hpp"

#include <algorithm>
#include <limits>

namespace clgauge::detail {

std::optional<Coordinates> allowed_near(const Space& space, const Coordinates& wanted) {
    UntriedPoints allowed{space, std::nullopt};
    if (allowed.contains(wanted)) {
        return wanted;
    }
    std::optional<Coordinates> nearest;
    double least_distance = std::numeric_limits<double>::infinity();
    const auto offer = [&](const Coordinates& point) {
        const double distance = distance_along(allowed.axes(), point, wanted);
        if (distance < least_distance && allowed.contains(point)) {
            nearest = point;
            least_distance = distance;
        }
    };
    if (!space.listed.empty()) {
        std::for_each(space.listed.begin(), space.listed.end(), offer);
        return nearest;
    }
    SearchRandom random{0};
    const auto offer_neighbours_of = [&](const Coordinates& start) {
        for (std::size_t axis = 0; axis < start.size(); ++axis) {
            Coordinates point = start;
            point[axis] = wanted[axis];
            offer(point);
            for (const std::uint32_t index : allowed.axes()[axis].alternatives(start[axis], random)) {
                point[axis] = index;
                offer(point);
            }
        }
    };
    offer_neighbours_of(wanted);
    constexpr int attempts = 20'000;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        offer(random_walk(allowed.axes(), wanted, 2 + random.below(wanted.size() + 1), random));
    }
    if (const auto far = nearest ? std::nullopt : allowed.any()) {
        offer(*far);
    }
    for (std::optional<Coordinates> start; nearest && start != nearest;) {
        start = nearest;
        offer_neighbours_of(*start);
    }
    return nearest;
}

} // namespace clgauge::detail
