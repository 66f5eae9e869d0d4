// Finds what a user meant by a name that does not exist.
#pragma once

#include <clgauge/detail/lazy.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

/// Changes only ASCII letters, so that the locale plays no part.
inline std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

inline std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    for (std::size_t j = 0; j < row.size(); ++j) {
        row[j] = j;
    }
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

/// Returns " Did you mean 'x'?", or nothing when there are no candidates.
CLGAUGE_DETAIL_LAZY
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates) {
    constexpr std::size_t compared = 128; // the distance costs the product of the lengths
    const std::string wanted = lower_case(typed.substr(0, compared));
    const std::string* nearest = nullptr;
    std::size_t least = 0;
    for (const std::string& candidate : candidates) {
        const std::string name = lower_case(std::string_view{candidate}.substr(0, compared));
        std::size_t distance = edit_distance(wanted, name);
        if (name.find(wanted) == std::string::npos) {
            distance *= 4; // a part of a name is a likelier slip than other letters
        }
        if (nearest == nullptr || distance < least) {
            nearest = &candidate;
            least = distance;
        }
    }
    return nearest != nullptr ? " Did you mean '" + *nearest + "'?" : "";
}

} // namespace clgauge::detail
