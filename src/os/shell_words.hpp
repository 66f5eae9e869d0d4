// Joins words into a line for a shell, and takes such a line apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

/// Quotes the words as a shell would need them. It hides nothing, so what is shown or stored uses `command_text`.
std::string shell_line(const std::vector<std::string>& words);

/// Splits at blanks and at operators, which it drops, and takes off quotes and escapes. It expands nothing.
std::vector<std::string> shell_words(std::string_view line);

} // namespace clgauge::detail
