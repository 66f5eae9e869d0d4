// Sweeps a space for untried points, and looks near known ones when the sweep finds none.
#include "tune/search/untried_points.hpp"

#include <algorithm>
#include <limits>

namespace clgauge::detail {

std::size_t CoordinatesHash::operator()(const Coordinates& point) const {
    std::uint64_t hash = 0;
    for (const std::uint32_t index : point) {
        hash = (hash + index + 1) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return static_cast<std::size_t>(hash);
}

UntriedPoints::UntriedPoints(const Space& space, std::optional<std::uint64_t> seed)
    : space_(space), axes_(space.axes.begin(), space.axes.end()), sweep_(space, seed),
      random_(seed.value_or(0) ^ 0x5555555555555555U), listed_(space.listed.begin(), space.listed.end()) {}

bool UntriedPoints::contains(const Coordinates& point) const {
    return (listed_.empty() || listed_.count(point) != 0) && space_.allows(point) && tried_.count(point) == 0;
}

bool UntriedPoints::remove(const Coordinates& point) {
    const auto within = [](std::uint32_t index, const AxisOrder& axis) { return index < axis.size(); };
    if (!std::equal(point.begin(), point.end(), axes_.begin(), axes_.end(), within) || !tried_.insert(point).second) {
        return false;
    }
    history_.push_back(point);
    return true;
}

std::optional<Coordinates> UntriedPoints::any() {
    while (!found_.empty() && tried_.count(found_.back()) != 0) {
        found_.pop_back();
    }
    if (found_.empty()) {
        sweep_for(1, std::numeric_limits<std::size_t>::max());
    }
    if (found_.empty() && !swept_) {
        look_in_likely_places();
    }
    return found_.empty() ? std::nullopt : std::optional{found_.back()};
}

std::vector<Coordinates> UntriedPoints::sample(std::size_t count) {
    constexpr std::size_t plenty = 50'000;
    constexpr std::size_t attempts_a_point = 16;
    if (found_.size() < plenty) {
        sweep_for(count, count * attempts_a_point);
    }
    std::vector<Coordinates> points;
    while (points.size() < std::min(count, found_.size())) {
        Coordinates& point = found_[random_.below(found_.size())];
        if (tried_.count(point) == 0) {
            points.push_back(point);
        } else {
            point.swap(found_.back());
            found_.pop_back();
        }
    }
    return points;
}

void UntriedPoints::sweep_for(std::size_t wanted, std::size_t attempts) {
    Coordinates point;
    for (; wanted > 0 && attempts > 0 && misses_ < Sweep::refusal_limit; --attempts) {
        if (!sweep_.advance(point)) {
            swept_ = true;
            return;
        }
        misses_ = space_.allows(point) ? 0 : misses_ + 1;
        if (misses_ == 0 && tried_.count(point) == 0) {
            found_.push_back(point);
            --wanted;
        }
    }
}

Coordinates UntriedPoints::diagonal_point() {
    constexpr std::size_t stops = 16;
    const float position = static_cast<float>(random_.below(stops + 1)) / stops;
    Coordinates point;
    for (const AxisOrder& axis : axes_) {
        point.push_back(axis.at(position));
    }
    return point;
}

// Allowed points too rare to meet by chance still tend to lie together, and where all values are small, large or alike.
void UntriedPoints::look_in_likely_places() {
    constexpr int attempts = 200'000;
    for (int attempt = 0; attempt < attempts && found_.empty(); ++attempt) {
        Coordinates start =
            history_.empty() || attempt % 4 == 0 ? diagonal_point() : history_[random_.below(history_.size())];
        Coordinates point = random_walk(axes_, std::move(start), random_.below(4), random_);
        if (contains(point)) {
            found_.push_back(std::move(point));
        }
    }
}

} // namespace clgauge::detail
