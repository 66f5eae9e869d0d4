// Reads a file that a user has named.
#pragma once

#include <string>
#include <vector>

namespace clgauge::detail {

/// Throws `Error`, naming the file and the cause, also if it has over `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);

/// Returns `path` if it is a file, or else the files below it that end in `extension`, sorted by name. Throws `Error`
/// if the folder has none or cannot be read.
std::vector<std::string> files_at(const std::string& path, const std::string& extension);

} // namespace clgauge::detail
