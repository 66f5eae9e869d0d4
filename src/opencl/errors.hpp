// Puts OpenCL's failures into words.
#pragma once

#include "record/ledger_layout.hpp"

#include <string>
#include <vector>

namespace clgauge::detail {

/// Returns a text such as "CL_INVALID_VALUE (-30)".
std::string error_name(std::int32_t code);

/// Throws `Error` unless the code is CL_SUCCESS.
void check(std::int32_t code, const std::string& action);

std::string describe(const ledger::Rejections& rejections);
std::string describe(Fault fault);
constexpr const char* opencv_hint =
    "OpenCV runs on the CPU without a word unless it finds a GPU; OPENCV_OPENCL_DEVICE=:CPU: lets it use a CPU device.";

std::vector<std::string> describe_blind_spots(std::uint32_t spots);

} // namespace clgauge::detail
