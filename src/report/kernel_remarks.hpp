// Words what a table says beside kernels: their share of the device's peak, their resources and their grids.
#pragma once

#include "results/results.hpp"
#include "results/throughput.hpp"

namespace clgauge::detail {

/// Each gives the rate with its share of the peak, as far as those are known.
std::string bytes_remark(const Throughput& rates);
std::string flops_remark(const Throughput& rates);

/// Says what is poor about a kernel that counts in the test's time. With `everything`, it gives all that is known of a
/// kernel or of one of its shapes.
std::string kernel_remark(const TestResult& test, const Measurement& measurement, bool everything);

} // namespace clgauge::detail
