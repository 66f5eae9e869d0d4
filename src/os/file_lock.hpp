// Keeps other processes from a file that is replaced by rename, and so cannot be locked itself.
#pragma once

#include "os/descriptor.hpp"

#include <filesystem>

namespace clgauge::detail {

class FileLock {
public:
    /// Throws `Error` if another process holds the lock for longer than `timeout`.
    FileLock(const std::string& path, Nanoseconds timeout);
    ~FileLock();

private:
    std::filesystem::path lock_path_;
    Descriptor lock_;
};

} // namespace clgauge::detail
