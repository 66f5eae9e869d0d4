// Keeps an output from replacing an input, or another output.
#pragma once

#include "options/flag_table.hpp"

namespace clgauge::detail {

/// Throws `Error` if a file would be lost, and touches none. `options` are what `arguments` and the variables say.
/// The files in a folder that `merge` reads are left to it, since one may be its own earlier output.
void refuse_overwrites(ProgramKind program_kind, const Options& options, const std::vector<std::string>& arguments);

} // namespace clgauge::detail
