// Tells whether a program or a script has changed.
#pragma once

#include "os/input_file.hpp"
#include "os/stable_hash.hpp"

#include <filesystem>

namespace clgauge::detail {

/// Hashes the content of each word that names a file, and any other word as it is.
inline std::string hash_of_files(const std::vector<std::string>& words) {
    StableHash hash;
    for (const std::string& word : words) {
        std::error_code ignored;
        hash.add(std::filesystem::is_regular_file(word, ignored) ? read_file(word, std::size_t{1} << 31U) : word);
    }
    return hash.text();
}

} // namespace clgauge::detail
