// Tells whether the libraries and scripts that a search's trials ran are still the same.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

/// Maps a path, which is relative if the file is below the working folder, to a hash of the file's content.
using FileHashes = std::map<std::string, std::string>;

class CodeFiles {
public:
    CodeFiles();

    /// Leaves out what has been written since this object was made: what the trials generate is not their code.
    FileHashes hashes_of(const std::vector<std::string>& paths);

    /// Returns a logged file that has changed, or one `in_use` that has taken the place of its logged namesake.
    std::optional<std::string> changed_file(const FileHashes& logged, const std::vector<std::string>& in_use);

private:
    std::optional<std::string> hash_of(const std::string& path);
    bool is_newly_written(const std::string& path) const;

    std::int64_t start_ns_;
    FileHashes known_;
};

/// Returns false for a file of the system's, and for one that a driver has cached.
bool is_users_file(const std::string& path);

/// Returns the user's libraries that this process and its worker have loaded by now.
std::vector<std::string> loaded_user_libraries();

} // namespace clgauge::detail
