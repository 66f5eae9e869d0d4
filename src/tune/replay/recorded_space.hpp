// Reads a space whose every point has been measured, from a CSV file as people and spreadsheets save it.
#pragma once

#include "options/tune_options.hpp"
#include "tune/space.hpp"

#include <map>

namespace clgauge::detail {

struct RecordedSpace {
    Space space;                                         ///< Its points are listed.
    std::string objective;                               ///< It is the name of the values' column.
    std::map<Coordinates, std::optional<double>> values; ///< A point that failed has no value.
};

/// `objective` names the values' column; if it is empty, that is the last. Throws `Error` with the line and the cause.
RecordedSpace read_recorded_space(const std::string& path, const std::string& objective, DecimalMark mark);

} // namespace clgauge::detail
