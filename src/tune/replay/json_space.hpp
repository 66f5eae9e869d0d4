// Reads a recorded space from a cache of Kernel Tuner or a T4 results file.
#pragma once

#include "tune/replay/recorded_space.hpp"

#include <string_view>

namespace clgauge::detail {

/// Throws `Error` with the entry and the cause.
RecordedSpace read_json_space(const std::string& path, std::string_view text, const std::string& objective);

} // namespace clgauge::detail
