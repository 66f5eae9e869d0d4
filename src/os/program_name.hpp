// Names a process after its program, or after the script that an interpreter runs.
#pragma once

#include <string>
#include <vector>

namespace clgauge::detail {

std::string program_name(const std::vector<std::string>& command);

} // namespace clgauge::detail
