// Says how alike the results of two points are expected to be, with weights that it learns.
#pragma once

#include "tune/search/axis_order.hpp"
#include "tune/search/cholesky.hpp"

namespace clgauge::detail {

class Covariance {
public:
    /// Says for one axis where the values of up to `lane_count` points lie, and which are powers of two.
    struct Feature {
        Lanes position{};
        Lanes power_of_two{};
    };
    using Batch = std::vector<Feature>;

    /// Two values of an axis differ in four ways: at all, by distance, by its square, and in being a power of two.
    using Terms = std::array<float, 4>;

    explicit Covariance(const AxisOrders& axes);

    /// Returns the features of up to `lane_count` points from `first` on, for each axis that varies.
    Batch batch(const std::vector<Coordinates>& points, std::size_t first) const;

    /// Returns the correlation of each point in `many` with the point in one lane of `other`.
    Lanes between(const Batch& many, const Batch& other, std::size_t lane) const;

    /// Adds to the weights' gradient, given the likelihood's gradient with respect to those correlations.
    void add_gradient(const Batch& many, const Batch& other, std::size_t lane, const Lanes& gradient);

    /// Moves the weights a step up the gradient that has been added, and clears it.
    void ascend();

private:
    struct Weights {
        std::size_t axis = 0;
        Terms prior{}; ///< It is 0 for a term that does not apply.
        Terms now{};
        Terms gradient{};
        Terms mean_square_gradient{};
    };

    Lanes closeness(const Batch& many, const Batch& other, std::size_t lane) const;

    const AxisOrders& axes_;
    std::vector<Weights> weights_;
};

} // namespace clgauge::detail
