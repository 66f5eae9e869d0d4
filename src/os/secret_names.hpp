// Knows which names stand for a secret, and what the tokens of well-known services look like.
#pragma once

#include <string_view>

namespace clgauge::detail {

enum class Secrecy {
    none,
    ambiguous, ///< The name is just `key`, `pass` or `auth`, so a word, a type, a size or a file is no secret.
    likely,    ///< The name has other uses too, as `-pass 1` has, so a small number is no secret.
    certain,
};

/// Judges the name of a flag, a variable or a field by its whole words, in any case and with any separators.
Secrecy secrecy_of(std::string_view name);

/// Returns whether the flag is one like `--no-password`, so that the word after it is not its value.
bool is_switch_name(std::string_view name);

/// Returns whether the text starts as the tokens of a known service do, and goes on like one.
bool is_known_token(std::string_view text);

} // namespace clgauge::detail
