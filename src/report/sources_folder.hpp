// Writes each program's code, options and build log into the folder of --sources-dir.
#pragma once

#include "os/file_claim.hpp"
#include "record/programs.hpp"

#include <filesystem>

namespace clgauge::detail {

/// Every member throws `Error` on failure. None replaces or removes a file that clgauge did not write as it is now.
class SourcesFolder {
public:
    static constexpr const char* index_name = "programs.txt";

    /// Makes the folder, and checks that no file of anyone else's is in the way.
    explicit SourcesFolder(const std::string& path);

    /// Returns the files in a folder that have a name which we would give.
    static std::vector<std::string> files_in(const std::string& path);

    /// Replaces all that was written before, by this run or an earlier one.
    void write(const ProgramList& list) const;

private:
    /// Returns the files that the index lists, and refuses any other that has such a name.
    std::vector<std::string> own_files() const;

    std::filesystem::path path_;
    std::shared_ptr<const FileClaim> claim_;
};

} // namespace clgauge::detail
