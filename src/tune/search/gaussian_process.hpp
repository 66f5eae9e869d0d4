// Predicts the score of a point, and how sure that is, from the scores of other points.
#pragma once

#include "tune/search/covariance.hpp"

namespace clgauge::detail {

struct Prediction {
    double mean = 0;
    double deviation = 0;
};

class GaussianProcess {
public:
    explicit GaussianProcess(const AxisOrders& axes) : covariance_(axes) {}

    /// It is cheapest when the points begin with those of the last call. The scores may all change.
    void fit(std::vector<Coordinates> points, std::vector<float> scores);

    /// Takes a step towards the covariance under which the fitted scores are likeliest.
    void train();

    std::vector<Prediction> predict(const std::vector<Coordinates>& points) const;

private:
    void factorise();
    void fit_scores();

    Covariance covariance_;
    Cholesky factor_;
    std::vector<Coordinates> points_;
    std::vector<Covariance::Batch> batches_; ///< They hold the features of `points_`.
    std::vector<float> scores_;
    std::vector<float> coefficients_; ///< They are the inverse of the correlations times the centred scores.
    float mean_ = 0;
    float variance_ = 1;
};

} // namespace clgauge::detail
