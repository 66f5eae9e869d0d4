// A Gaussian process: predicts the score of a point, and how sure that is, from the scores of others.
#pragma once

#include "tune/search/kernel.hpp"

namespace clgauge::detail {

struct Prediction {
    double mean = 0;
    double deviation = 0;
};

class GaussianProcess {
public:
    explicit GaussianProcess(const AxisOrders& axes) : covariance_(axes) {}

    /// Cheapest when the points begin with those of the last call. The scores may all change.
    void fit(std::vector<Coordinates> points, std::vector<float> scores);

    /// Takes a step towards the covariance under which the fitted scores are likeliest.
    void learn();

    std::vector<Prediction> predict(const std::vector<Coordinates>& points) const;

private:
    std::vector<Lanes> correlations(const Covariance::Batch& batch) const;
    void factorise();
    void fit_scores();

    Covariance covariance_;
    Cholesky factor_;
    std::vector<Coordinates> points_;
    std::vector<Covariance::Batch> batches_; ///< of `points_`
    std::vector<float> scores_;
    std::vector<float> influence_; ///< the inverse of the correlations times the centred scores
    float mean_ = 0;
    float variance_ = 1;
};

} // namespace clgauge::detail
