// Damages a text as a slip or a broken file would, mostly a word at a time, so that it gets past the syntax.
#pragma once

#include <array>
#include <random>
#include <string>

namespace fuzz {

inline std::string mutated(std::string text, std::mt19937& random) {
    // clang-format off
    static constexpr std::array words{
        "0", "1", "-1", "0.5", "-0.0", "4294967296", "9223372036854775807", "-9223372036854775808",
        "18446744073709551615", "17592186044415", "1e19", "1e308", "-1e308", "5e-324", "1e999", "nan", "null", "true",
        "[]", "{}", "[[0,0]]", "\"\"", "\"\\u0000\"", "", "...", "%r", "{0}", "(", "\\", "\xff", "µ", "\n"};
    // clang-format on
    const auto below = [&](std::size_t limit) { return random() % limit; };
    const auto some_word = [&] {
        constexpr const char* marks = " \n,:;=[]{}\"";
        const std::size_t start = std::min(text.find_first_not_of(marks, below(text.size() + 1)), text.size());
        const std::size_t first = start == 0 ? 0 : text.find_last_of(marks, start - 1) + 1;
        return std::pair{first, std::min(text.find_first_of(marks, start), text.size()) - first};
    };
    for (std::size_t edits = 1 + below(3); edits > 0; --edits) {
        const auto [place, size] = some_word();
        const auto [other, other_size] = some_word();
        const std::size_t choice = below(10);
        if (choice < 5) {
            text.replace(place, size, words.at(below(words.size())));
        } else if (choice < 7) {
            text.replace(place, size, text.substr(other, other_size));
        } else if (choice == 7) {
            text.insert(place, text.substr(other, below(40)));
        } else if (choice == 8) {
            text.erase(place, below(40));
        } else {
            text.insert(below(text.size() + 1), 1, static_cast<char>(random()));
        }
    }
    return text;
}

} // namespace fuzz
