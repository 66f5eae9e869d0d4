// Computes a rational quadratic covariance over the axes, and learns its weights by gradient ascent.
#include "tune/search/covariance.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge::detail {
namespace {

Covariance::Terms prior_weights_for(const AxisOrder& axis) {
    if (!axis.is_numeric() || axis.size() == 2) {
        return {0.2F, 0, 0, 0};
    }
    return {0.12F, 0.2F, 0.2F, 0.1F};
}

} // namespace

Covariance::Covariance(const AxisOrders& axes) : axes_(axes) {
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (axes[axis].size() > 1) {
            weights_.push_back({axis, prior_weights_for(axes[axis])});
        }
    }
    // Two random points should look about as alike however many axes there are.
    const float share = 8.F / static_cast<float>(std::max<std::size_t>(weights_.size(), 4));
    for (Weights& weights : weights_) {
        for (float& prior : weights.prior) {
            prior *= share;
        }
        weights.now = weights.prior;
    }
}

Covariance::Batch Covariance::batch(const std::vector<Coordinates>& points, std::size_t first) const {
    Batch batch(weights_.size());
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const std::size_t axis = weights_[i].axis;
        for (std::size_t lane = 0; lane < std::min(lane_count, points.size() - first); ++lane) {
            batch[i].position[lane] = axes_[axis].position(points[first + lane][axis]);
            batch[i].power_of_two[lane] = axes_[axis].is_power_of_two(points[first + lane][axis]) ? 1 : 0;
        }
    }
    return batch;
}

// The correlation is the fourth power of this. That is close to exp(-distance), but cheaper and has a longer tail.
Lanes Covariance::closeness(const Batch& many, const Batch& other, std::size_t lane) const {
    Lanes sum{};
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const Terms weight = weights_[i].now;
        const float position = other[i].position[lane];
        const float power_of_two = other[i].power_of_two[lane];
        for (std::size_t k = 0; k < lane_count; ++k) {
            const float apart = std::abs(many[i].position[k] - position);
            sum[k] += (apart != 0 ? weight[0] : 0) + apart * (weight[1] + apart * weight[2]) +
                      weight[3] * std::abs(many[i].power_of_two[k] - power_of_two);
        }
    }
    for (float& value : sum) {
        value = 1 / (1 + value / 4);
    }
    return sum;
}

Lanes Covariance::between(const Batch& many, const Batch& other, std::size_t lane) const {
    Lanes correlation = closeness(many, other, lane);
    for (float& value : correlation) {
        value = (value * value) * (value * value);
    }
    return correlation;
}

void Covariance::add_gradient(const Batch& many, const Batch& other, std::size_t lane, const Lanes& gradient) {
    Lanes by_distance = closeness(many, other, lane);
    for (std::size_t k = 0; k < lane_count; ++k) {
        const float value = by_distance[k];
        by_distance[k] = -gradient[k] * (value * value) * (value * value) * value;
    }
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        Terms sum = weights_[i].gradient;
        for (std::size_t k = 0; k < lane_count; ++k) {
            const float apart = std::abs(many[i].position[k] - other[i].position[lane]);
            sum[0] += by_distance[k] * static_cast<float>(apart != 0);
            sum[1] += by_distance[k] * apart;
            sum[2] += by_distance[k] * apart * apart;
            sum[3] += by_distance[k] * std::abs(many[i].power_of_two[k] - other[i].power_of_two[lane]);
        }
        weights_[i].gradient = sum;
    }
}

// This is RMSProp on the weights' logarithms. The log-normal prior stops a few points from ruling out an axis.
void Covariance::ascend() {
    constexpr float rate = 0.15F;
    for (Weights& weights : weights_) {
        for (std::size_t term = 0; term < weights.now.size(); ++term) {
            float& weight = weights.now[term];
            if (weight > 0) {
                const float gradient = weights.gradient[term] * weight - std::log(weight / weights.prior[term]);
                float& mean_square = weights.mean_square_gradient[term];
                mean_square += 0.3F * (gradient * gradient - mean_square);
                weight *= std::exp(rate * gradient / std::sqrt(mean_square + 0.25F));
            }
        }
        weights.gradient = {};
    }
}

} // namespace clgauge::detail
