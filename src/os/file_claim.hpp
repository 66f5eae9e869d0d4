// Lets processes that run at the same time find out that they would write one file.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace clgauge::detail {

/// Follows every link, also one whose target is not there yet.
std::filesystem::path resolved_path(std::filesystem::path path);

/// Returns false for no path, and for a pipe, a device or a standard stream, which is only written to.
bool is_replaced_when_written(const std::string& path);

class FileClaim;

/// Returns null if another process holds the file. The claim lasts until its last copy or the process ends, and leaves
/// nothing on disk. It is granted where the folder cannot be locked.
std::shared_ptr<const FileClaim> claim_file(const std::string& path);

} // namespace clgauge::detail
