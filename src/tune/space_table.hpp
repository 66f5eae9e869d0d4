// The cells of a recorded space, still as text: which columns count, and which rows are points.
#pragma once

#include "tune/spreadsheet.hpp"

namespace clgauge::detail {

/// The decimal marks of those cells that can be read in only one way.
struct DecimalMarks {
    bool point = false;
    bool comma = false;

    void note(const NumberReadings& number) {
        point = point || (number.by_point && !number.by_comma);
        comma = comma || (number.by_comma && !number.by_point);
    }
};

struct Spelling {
    std::string text;
    std::size_t line; ///< where it first stands
};

/// Holds each spelling once, as most of a parameter's cells repeat.
struct SpaceColumn {
    std::string name;
    std::size_t place = 0;
    std::vector<Spelling> spellings = {};
    std::vector<std::uint32_t> rows = {}; ///< indices into the spellings
    DecimalMarks marks = {};
};

struct SpaceTable {
    std::vector<SpaceColumn> columns; ///< the parameters, and then the values
    std::vector<std::size_t> lines;   ///< of each row
    DecimalMarks marks;
};

/// An empty `objective` stands for the last column. Throws `Error`.
SpaceTable read_space_table(Sheet& sheet, const std::string& objective);

} // namespace clgauge::detail
