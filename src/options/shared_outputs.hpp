// Keeps a program from being reported twice when it has a `Session` and `clgauge run` measures it too.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// Returns the variables by which `clgauge run` tells its program where it reports.
std::map<std::string, std::string> variables_for_outputs(const WriteOptions& of_run);

/// Returns a session's outputs, without those in which `clgauge run` already reports this process.
WriteOptions outputs_of_session(const Options& options);

} // namespace clgauge::detail
