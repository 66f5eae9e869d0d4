// Masks the passwords, tokens and keys in a command line, so that results and messages can be published.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

/// Returns the words with `***` for each secret value. Masking them again changes nothing.
std::vector<std::string> masked(const std::vector<std::string>& command);

/// Masks a stored command, so that it equals the `command_text` of the same words.
std::string masked_command_text(std::string_view stored);

/// Returns the values that `masked` hides.
std::vector<std::string> secrets_in(const std::vector<std::string>& command);

/// Masks free text, such as a message or what a command printed. It also hides each of the `known` secrets wherever
/// it stands, unless that is so short that it would match by chance.
std::string masked_text(std::string_view text, std::vector<std::string> known = {});

} // namespace clgauge::detail
