// Reads a sheet into its named columns.
#pragma once

#include "options/tune_options.hpp"
#include "tune/replay/spreadsheet.hpp"

#include <cstdint>
#include <set>

namespace clgauge::detail {

struct DistinctCell {
    std::string text;
    std::size_t line; ///< The text first appears on this line.
};

/// Holds each distinct cell once, as most of a parameter's cells repeat.
struct SheetColumn {
    std::string name;
    std::vector<DistinctCell> distinct_cells = {};
    std::vector<std::uint32_t> rows = {}; ///< Each row has an index into `distinct_cells`.
    std::set<DecimalMark> marks = {};     ///< They come from the cells that can be read in only one way.
    std::size_t numbers = 0;              ///< So many distinct cells are numbers.
    std::size_t long_fractions = 0;       ///< So many of those are not whole, and have three digits or more.
    std::size_t powers_of_two = 0;        ///< So many of those are 0, 1, 2, 4, 8 and so on.

    const DistinctCell& cell_of(std::size_t row) const { return distinct_cells[rows[row]]; }
};

struct SheetColumns {
    /// Reads the rest of the sheet. Throws `Error` if it has no row.
    explicit SheetColumns(Sheet& sheet);

    std::vector<std::string> names() const;

    std::vector<SheetColumn> all;
    std::vector<std::size_t> lines; ///< Each row has its line number here.
};

} // namespace clgauge::detail
