// Reads a recorded space from a CSV file, as people, spreadsheets, KTT and `--trials-file` write it.
#pragma once

#include "tune/replay/recorded_space.hpp"

#include <string_view>

namespace clgauge::detail {

/// Throws `Error` with the line and the cause.
RecordedSpace read_csv_space(const std::string& path, std::string_view text, const std::string& objective,
                             DecimalMark mark);

} // namespace clgauge::detail
