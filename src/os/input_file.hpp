// Reads a file that a user has named.
#pragma once

#include <string>
#include <vector>

namespace clgauge::detail {

/// Throws `Error`, naming the file and the cause, also if it has over `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

/// A file stands for itself, and a folder for the files in and below it that end in `extension`, sorted by name.
/// Throws `Error` if there is none.
std::vector<std::string> files_at(const std::string& path, const std::string& extension);

} // namespace clgauge::detail
