// Reads the words by which tuners and people say whether a point worked.
#pragma once

#include "tune/replay/name_meaning.hpp"
#include "tune/replay/recorded_space.hpp"
#include "tune/replay/sheet_columns.hpp"

namespace clgauge::detail {

/// Returns nothing for a word such as `correct` or `Ok`. Any other word is a failure, as `CompilationFailedConfig` is.
std::optional<RecordedFailure> failure_named(const std::string& word);

/// Returns the failure of each distinct cell, in a column of the kind `status` or `error`. Throws `Error` if the cells
/// differ and it cannot be told which mean success.
std::vector<std::optional<RecordedFailure>> failures_in(const Sheet& sheet, const SheetColumn& column, NameKind kind);

} // namespace clgauge::detail
