// Tells whether a program or a script has changed.
#pragma once

#include "os/stable_hash.hpp"

#include <filesystem>
#include <fstream>
#include <vector>

namespace clgauge::detail {

/// Hashes the content of each word that names a file, and any other word as it is.
inline std::string hash_of_files(const std::vector<std::string>& words) {
    StableHash hash;
    std::string chunk(std::size_t{1} << 16U, '\0'); // A library may be too large to read at once.
    for (const std::string& word : words) {
        if (std::error_code ignored; !std::filesystem::is_regular_file(word, ignored)) {
            hash.add(word);
            continue;
        }
        for (std::ifstream file{word, std::ios::binary}; file;) {
            file.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
            hash.add({chunk.data(), static_cast<std::size_t>(file.gcount())});
        }
    }
    return hash.text();
}

} // namespace clgauge::detail
