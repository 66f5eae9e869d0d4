// Decides which version runs next, from costs alone.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

/// Tries each version for a stint and keeps the cheapest. It tries them again when that one's cost moves, and after
/// `retry` stints, since a version that does not run may have become cheaper unseen.
class Picker {
public:
    Picker(std::size_t versions, std::size_t retry) : versions_(versions), retry_(retry) {}

    std::size_t next() const {
        const auto cheapest = std::min_element(costs_.begin(), costs_.end());
        return is_trying() ? costs_.size() : static_cast<std::size_t>(cheapest - costs_.begin());
    }

    /// Takes the cost of a stint of `next()`, and returns whether that has led to a pick.
    bool add(double cost) {
        if (is_trying()) {
            costs_.push_back(cost);
            stints_ = 0;
            return !is_trying();
        }
        const double picked_at = costs_[next()];
        if (std::fabs(cost - picked_at) > tolerance * picked_at || ++stints_ == retry_) {
            costs_.clear();
        }
        return false;
    }

    const std::vector<double>& costs() const { return costs_; }

private:
    static constexpr double tolerance = 0.25; // It is above a busy machine's noise, as a retry is costly.

    bool is_trying() const { return costs_.size() < versions_; }

    std::size_t versions_;
    std::size_t retry_;
    std::size_t stints_ = 0;
    std::vector<double> costs_;
};
