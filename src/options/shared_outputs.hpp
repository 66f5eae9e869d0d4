// Lists a program once when it has a Session and `clgauge run` measures it too.
#pragma once

#include "options/options.hpp"

namespace clgauge::detail {

/// The variables by which `clgauge run` tells its program where it lists it.
std::map<std::string, std::string> variables_for_outputs(const WriteOptions& of_run);

/// A session's outputs, without those in which `clgauge run` lists this process already.
WriteOptions outputs_of_session(const Options& options);

} // namespace clgauge::detail
