#include "os/shell_words.hpp"

#include <utility>

namespace clgauge::detail {

std::string shell_line(const std::vector<std::string>& words) {
    constexpr const char* harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    std::string text;
    for (const std::string& word : words) {
        text += text.empty() ? "" : " ";
        if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
            text += word;
            continue;
        }
        text += '\'';
        for (const char letter : word) {
            text += letter == '\'' ? std::string{"'\\''"} : std::string(1, letter);
        }
        text += '\'';
    }
    return text;
}

std::vector<std::string> shell_words(std::string_view line) {
    constexpr std::string_view separators = " \t\r\n;&|<>()`";
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        if (quote == 0 && separators.find(letter) != std::string_view::npos) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) {
            words.emplace_back();
        }
        if (letter == '\\' && quote != '\'' && at + 1 < line.size()) {
            words.back() += line[++at];
        } else if ((letter == '\'' || letter == '"') && (quote == 0 || quote == letter)) {
            quote = quote == 0 ? letter : '\0';
        } else {
            words.back() += letter;
        }
    }
    return words;
}

} // namespace clgauge::detail
