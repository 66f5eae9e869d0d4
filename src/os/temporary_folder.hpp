// Owns a temporary folder that only this user can enter.
#pragma once

#include <filesystem>

namespace clgauge::detail {

class TemporaryFolder {
public:
    /// Its path is absolute, short enough for a socket's address, and has no space or colon. Throws `Error`.
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

} // namespace clgauge::detail
