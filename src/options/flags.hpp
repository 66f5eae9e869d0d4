// Reads a command line and the CLGAUGE_* variables.
#pragma once

#include "options/flag_table.hpp"

namespace clgauge::detail {

/// `clgauge ab` and `clgauge tune` collect their commands' results in this folder, which overrides --results-dir.
constexpr const char* results_variable = "CLGAUGE_DETAIL_RESULTS";

/// `arguments` begin with the program's name. It leaves the outputs' paths as they are given. Throws `Error`.
Options read_flags(ProgramKind program_kind, const std::vector<std::string>& arguments);

/// Also settles which files this process writes. Throws `Error`, also if an output would replace an input.
Options parse_flags(ProgramKind program_kind, const std::vector<std::string>& arguments);

/// Does the second half of `parse_flags`.
Options with_settled_outputs(Options options, ProgramKind program_kind, const std::vector<std::string>& arguments);

/// Blanks the variables that name our output files, so that a child that links clgauge does not overwrite them.
std::map<std::string, std::string> without_our_files(std::map<std::string, std::string> environment);

/// Returns a message such as "unknown flag '--iteration'. Did you mean '--iterations'? See --help."
std::string unknown_flag(ProgramKind program_kind, const std::string& argument);

} // namespace clgauge::detail
