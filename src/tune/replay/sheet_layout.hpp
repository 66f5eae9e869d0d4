// Settles what each column of a sheet is used for, or asks for `--objective`.
#pragma once

#include "tune/replay/recorded_space.hpp"
#include "tune/replay/sheet_columns.hpp"

namespace clgauge::detail {

struct SheetLayout {
    std::size_t objective = 0;
    std::string objective_name;
    std::string unit;
    bool more_is_better = false;
    std::vector<std::size_t> parameters;
    /// Each column that says whether a point worked has the failures of its distinct cells here.
    std::map<std::size_t, std::vector<std::optional<RecordedFailure>>> statuses;
    std::vector<std::string> remarks;
};

/// In a file of `--trials-file`, it also gives the tunables back their own names and texts. Throws `Error`.
SheetLayout layout_of(const Sheet& sheet, SheetColumns& columns, const std::string& objective);

} // namespace clgauge::detail
