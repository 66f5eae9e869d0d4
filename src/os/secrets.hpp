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

enum class ValueOrigin {
    program, ///< The program lists the value itself, so its parameter's name does not make it a secret.
    one_of_several,
    alone,
};

/// Masks the value of a parameter or a tunable.
std::string masked_value(std::string_view name, std::string_view value, ValueOrigin origin);

/// Returns the values that `masked` hides.
std::vector<std::string> secrets_in(const std::vector<std::string>& command);

/// Masks free text, such as a message or what a command printed. It also hides each of the `known` secrets wherever
/// it stands, unless that is so short that it would match by chance.
std::string masked_text(std::string_view text, std::vector<std::string> known = {});

} // namespace clgauge::detail
