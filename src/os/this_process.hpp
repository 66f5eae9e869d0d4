// What this process knows of itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

std::vector<std::string> own_command_line();
std::string own_executable();
int own_thread_id();
std::optional<std::string> environment_variable(const char* name);

} // namespace clgauge::detail
