// Holds the factor L of a covariance matrix L L', which grows a row at a time.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace clgauge::detail {

/// Holds one number for each of several problems. The fixed count lets a compiler vectorise at -O2.
constexpr std::size_t lane_count = 32;
using Lanes = std::array<float, lane_count>;

class Cholesky {
public:
    std::size_t size() const { return rows_.size(); }
    void clear() { rows_.clear(); }

    /// `row` is the matrix's next row, up to the diagonal. No pivot falls below `noise`, whatever the rounding.
    void append(std::vector<float> row, float noise);

    /// These replace x by the solution y of L y = x, and of L' y = x.
    void solve(std::vector<Lanes>& x) const;
    void solve_transposed(std::vector<Lanes>& x) const;

private:
    std::vector<std::vector<float>> rows_; ///< The diagonal holds reciprocals.
};

} // namespace clgauge::detail
