// Fits a Gaussian process through the Cholesky factor of its correlations.
#include "tune/search/gaussian_process.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge::detail {

void GaussianProcess::fit(std::vector<Coordinates> points, std::vector<float> scores) {
    if (points.size() < points_.size() || !std::equal(points_.begin(), points_.end(), points.begin())) {
        factor_.clear();
    }
    points_ = std::move(points);
    scores_ = std::move(scores);
    batches_.clear();
    for (std::size_t first = 0; first < points_.size(); first += lane_count) {
        batches_.push_back(covariance_.batch(points_, first));
    }
    factorise();
    fit_scores();
}

void GaussianProcess::factorise() {
    constexpr float noise = 0.01F; // It is a share of the scores' variance.
    for (std::size_t i = factor_.size(); i < points_.size(); ++i) {
        std::vector<float> row;
        for (std::size_t batch = 0; batch <= i / lane_count; ++batch) {
            const Lanes part = covariance_.between(batches_[batch], batches_[i / lane_count], i % lane_count);
            row.insert(row.end(), part.begin(), part.end());
        }
        row.resize(i + 1);
        factor_.append(std::move(row), noise);
    }
}

// The mean is found by generalised least squares, as the many points near the best would drag a plain mean down.
void GaussianProcess::fit_scores() {
    std::vector<Lanes> solved;
    solved.reserve(scores_.size());
    for (const float score : scores_) {
        solved.push_back({score, 1});
    }
    factor_.solve(solved);
    factor_.solve_transposed(solved);
    float of_scores = 0;
    float of_ones = 0;
    for (const Lanes& row : solved) {
        of_scores += row[0];
        of_ones += row[1];
    }
    mean_ = of_scores / of_ones;
    coefficients_.clear();
    float squares = 0;
    for (std::size_t i = 0; i < solved.size(); ++i) {
        coefficients_.push_back(solved[i][0] - mean_ * solved[i][1]);
        squares += coefficients_[i] * (scores_[i] - mean_);
    }
    variance_ = std::max(squares / static_cast<float>(solved.size()), 1e-4F); // Equal scores would leave no variance.
}

// The log likelihood's gradient in the correlations K is (c c' / variance - inverse of K) / 2, for coefficients c.
void GaussianProcess::train() {
    const std::size_t count = points_.size();
    for (std::size_t first = 0; first < count; first += lane_count) {
        const std::size_t width = std::min(lane_count, count - first);
        std::vector<Lanes> inverse(count);
        for (std::size_t lane = 0; lane < width; ++lane) {
            inverse[first + lane][lane] = 1;
        }
        factor_.solve(inverse);
        factor_.solve_transposed(inverse);
        for (std::size_t i = first; i < count; ++i) {
            Lanes gradient{}; // K is symmetric, so one triangle counts for both halves.
            for (std::size_t lane = 0; lane < std::min(width, i - first); ++lane) {
                gradient[lane] = coefficients_[i] * coefficients_[first + lane] / variance_ - inverse[i][lane];
            }
            covariance_.add_gradient(batches_[first / lane_count], batches_[i / lane_count], i % lane_count, gradient);
        }
    }
    covariance_.ascend();
    factor_.clear();
    factorise();
    fit_scores();
}

std::vector<Prediction> GaussianProcess::predict(const std::vector<Coordinates>& points) const {
    std::vector<Prediction> predictions;
    for (std::size_t first = 0; first < points.size(); first += lane_count) {
        const Covariance::Batch batch = covariance_.batch(points, first);
        std::vector<Lanes> rows(points_.size());
        Lanes shift{};
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i] = covariance_.between(batch, batches_[i / lane_count], i % lane_count);
            for (std::size_t lane = 0; lane < lane_count; ++lane) {
                shift[lane] += coefficients_[i] * rows[i][lane];
            }
        }
        factor_.solve(rows);
        Lanes explained{};
        for (const Lanes& row : rows) {
            for (std::size_t lane = 0; lane < lane_count; ++lane) {
                explained[lane] += row[lane] * row[lane];
            }
        }
        for (std::size_t lane = 0; lane < std::min(lane_count, points.size() - first); ++lane) {
            predictions.push_back({mean_ + shift[lane], std::sqrt(variance_ * std::max(1 - explained[lane], 1e-6F))});
        }
    }
    return predictions;
}

} // namespace clgauge::detail
