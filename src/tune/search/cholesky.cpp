// Extends a Cholesky factor, and solves with it by substitution.
#include "tune/search/cholesky.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge::detail {
namespace {

float dot_of_first(const std::vector<float>& a, const std::vector<float>& b, std::size_t count) {
    std::array<float, 4> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= count; i += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            sums[lane] += a[i + lane] * b[i + lane];
        }
    }
    float sum = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < count; ++i) {
        sum += a[i] * b[i];
    }
    return sum;
}

/// Solves for x[i], given the unknowns from `first` up to `last`.
template <typename Factor>
void eliminate_unknown(std::vector<Lanes>& x, std::size_t i, std::size_t first, std::size_t last, Factor factor) {
    Lanes rest = x[i];
    for (std::size_t j = first; j < last; ++j) {
        const float weight = factor(j);
        const float* const solved = x[j].data();
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            rest[lane] -= weight * solved[lane];
        }
    }
    const float reciprocal = factor(i);
    for (float& value : rest) {
        value *= reciprocal;
    }
    x[i] = rest;
}

} // namespace

void Cholesky::append(std::vector<float> row, float noise) {
    for (std::size_t i = 0; i < size(); ++i) {
        row[i] = (row[i] - dot_of_first(row, rows_[i], i)) * rows_[i][i];
    }
    row.back() = 1 / std::sqrt(std::max(row.back() + noise - dot_of_first(row, row, size()), noise));
    rows_.push_back(std::move(row));
}

void Cholesky::solve(std::vector<Lanes>& x) const {
    for (std::size_t i = 0; i < size(); ++i) {
        eliminate_unknown(x, i, 0, i, [&](std::size_t j) { return rows_[i][j]; });
    }
}

void Cholesky::solve_transposed(std::vector<Lanes>& x) const {
    for (std::size_t i = size(); i-- > 0;) {
        eliminate_unknown(x, i, i + 1, size(), [&](std::size_t j) { return rows_[j][i]; });
    }
}

} // namespace clgauge::detail
