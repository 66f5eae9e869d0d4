// Sorts the values of each axis, and measures and takes steps along them.
#include "tune/search/axis_order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgauge::detail {

AxisOrder::AxisOrder(const Axis& axis) : sorted_(axis.values.size()), rank_(axis.values.size()) {
    std::vector<double> numbers;
    for (const Value& value : axis.values) {
        const double number = value.as<double>().value_or(std::nan(""));
        int exponent = 0;
        numeric_ = numeric_ && !std::isnan(number);
        power_of_two_.push_back(std::frexp(number, &exponent) == 0.5);
        numbers.push_back(number);
    }
    std::iota(sorted_.begin(), sorted_.end(), 0U);
    if (numeric_) {
        std::stable_sort(sorted_.begin(), sorted_.end(), [&](auto a, auto b) { return numbers[a] < numbers[b]; });
    }
    for (std::uint32_t rank = 0; rank < size(); ++rank) {
        rank_[sorted_[rank]] = rank;
    }
}

float AxisOrder::position(std::uint32_t index) const {
    return size() < 2 ? 0 : static_cast<float>(rank_[index]) / static_cast<float>(size() - 1);
}

std::uint32_t AxisOrder::at(float position) const {
    return sorted_[static_cast<std::size_t>(std::lround(double{position} * static_cast<double>(size() - 1)))];
}

std::vector<std::uint32_t> AxisOrder::alternatives(std::uint32_t index, SearchRandom& random) const {
    constexpr std::size_t short_axis = 32;
    const std::size_t rank = rank_[index];
    std::vector<std::uint32_t> others;
    for (std::size_t reach = 1; reach < size(); reach += size() <= short_axis ? 1 : reach) {
        const std::size_t distance = size() <= short_axis ? reach : reach + random.below(reach);
        if (distance <= rank) {
            others.push_back(sorted_[rank - distance]);
        }
        if (rank + distance < size()) {
            others.push_back(sorted_[rank + distance]);
        }
    }
    return others;
}

std::uint32_t AxisOrder::step(std::uint32_t index, SearchRandom& random) const {
    if (size() < 2) {
        return index;
    }
    std::size_t reach = size() - 1;
    while (numeric_ && reach > 1 && random.below(3) != 0) {
        reach = 1 + random.below(reach);
    }
    const std::size_t rank = rank_[index];
    const std::size_t first = rank - std::min(rank, reach);
    const std::size_t other = first + random.below(std::min(rank + reach, size() - 1) - first);
    return sorted_[other < rank ? other : other + 1];
}

double distance_along(const AxisOrders& axes, const Coordinates& a, const Coordinates& b) {
    double distance = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        const AxisOrder& order = axes[axis];
        if (a[axis] != b[axis]) {
            distance += 0.1 + (order.is_numeric() ? std::abs(order.position(a[axis]) - order.position(b[axis])) : 1);
        }
    }
    return distance;
}

Coordinates random_walk(const AxisOrders& axes, Coordinates point, std::size_t steps, SearchRandom& random) {
    for (; steps > 0 && !axes.empty(); --steps) {
        const std::size_t axis = random.below(axes.size());
        point[axis] = axes[axis].step(point[axis], random);
    }
    return point;
}

} // namespace clgauge::detail
