// Tells what this process knows of itself.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

/// Returns the parts of a file below /proc, each of which ends in a 0. There are none if its process has gone.
std::vector<std::string> read_proc_file(const std::string& name);

inline std::vector<std::string> own_command_line() {
    return read_proc_file("self/cmdline");
}

std::string own_executable();
int own_thread_id();
std::optional<std::string> environment_variable(const char* name);

} // namespace clgauge::detail
