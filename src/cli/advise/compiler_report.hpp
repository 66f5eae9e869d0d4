// Learns the registers and spills of kernels on NVIDIA, whose driver tells them only in the log of a fresh build.
#pragma once

#include "instruments/recording.hpp"

namespace clgauge::detail {

/// Has a child build the programs of the slowest kernels again, and completes their resources. The child gets about
/// twice the `program_time`. Returns why that did not work, or an empty text.
std::string add_compiler_reports(std::vector<Recording>& processes, Nanoseconds program_time);

/// Does the child's work if this process is that child, and then returns its exit code.
std::optional<int> report_to_parent_if_asked();

} // namespace clgauge::detail
