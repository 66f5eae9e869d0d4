// How alike two points' results are expected to be, with weights that are learned.
#pragma once

#include "tune/search/axes.hpp"
#include "tune/search/cholesky.hpp"

namespace clgauge::detail {

class Covariance {
public:
    /// Up to `lane_count` points: for each axis that varies, where their values lie and which are powers of two.
    struct Feature {
        Lanes position{};
        Lanes power_of_two{};
    };
    using Batch = std::vector<Feature>;

    /// The ways in which two values of an axis differ: at all, by distance, by its square, and in being a power of two.
    using Terms = std::array<float, 4>;

    explicit Covariance(const AxisOrders& axes);

    /// The points from `first` on.
    Batch batch(const std::vector<Coordinates>& points, std::size_t first) const;

    /// The correlation of each in `many` with the point in one lane of `other`.
    Lanes between(const Batch& many, const Batch& other, std::size_t lane) const;

    /// Notes the likelihood's slopes with respect to those correlations.
    void add_slopes(const Batch& many, const Batch& other, std::size_t lane, const Lanes& slopes);

    /// Moves the weights a step up the slopes noted since the last.
    void climb();

private:
    struct Weights {
        std::size_t axis = 0;
        Terms prior{}; ///< 0 for a term that does not apply
        Terms now{};
        Terms slope{};
        Terms mean_square_slope{};
    };

    Lanes closeness(const Batch& many, const Batch& other, std::size_t lane) const;

    const AxisOrders& axes_;
    std::vector<Weights> weights_;
};

} // namespace clgauge::detail
