// Computes the weights, matrix and block positions that all implementations of an operator share.
#include "operators.hpp"

#include <cmath>
#include <numeric>
#include <random>

namespace {

std::vector<float> gaussian_weights(int taps, double sigma) {
    std::vector<float> weights;
    for (int offset = -taps / 2; offset <= taps / 2; ++offset) {
        weights.push_back(static_cast<float>(std::exp(-offset * offset / (2 * sigma * sigma))));
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (float& weight : weights) {
        weight = static_cast<float>(weight / sum);
    }
    return weights;
}

} // namespace

Gaussian::Gaussian(int taps_across)
    : taps{taps_across, taps_across + 4}, across(gaussian_weights(taps.width, sigma_x)),
      down(gaussian_weights(taps.height, sigma_y)) {}

std::array<double, 6> WarpAffine::backward() {
    const auto [a, b, c, d, e, f] = forward;
    const double scale = 1 / (a * e - b * d);
    return {e * scale, -b * scale, (b * f - c * e) * scale, -d * scale, a * scale, (c * d - a * f) * scale};
}

Hog::Hog(int block_side, int cells_across, Size image, std::uint64_t seed) : block(block_side), cells(cells_across) {
    std::mt19937_64 generator{seed};
    const auto start_within = [&](int side) {
        return static_cast<int>(generator() % static_cast<std::uint64_t>(side)) - block / 2;
    };
    for (int place = 0; place < places; ++place) {
        corners.push_back({start_within(image.width), start_within(image.height)});
    }
}
