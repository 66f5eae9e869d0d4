// Keeps every trial of every search in a file that is valid JSON at each moment.
#pragma once

#include "os/file_lock.hpp"
#include "os/output_file.hpp"
#include "tune/code_files.hpp"
#include "tune/objective.hpp"

namespace clgauge::detail {

class TuneLog {
public:
    /// Maps the number of a search to its trials. A later search has a higher number.
    using Searches = std::map<std::uint64_t, std::vector<Evaluation>>;

    /// Reads the file. Throws `Error`, and leaves it alone, if it is no log or another process has locked it.
    explicit TuneLog(const std::string& path);

    /// Returns the searches that were in the file when it was opened.
    const Searches& searches_of(const std::string& test) { return stored_[test]; }

    /// Returns a file of code that is not what the search ran, if there is one.
    std::optional<std::string> changed_file(std::uint64_t search, const std::vector<std::string>& in_use) {
        return code_files_.changed_file(files_by_search_[search], in_use);
    }

    std::uint64_t new_search() { return ++last_search_; }
    void add(const std::string& test, std::uint64_t search, const Evaluation& evaluation);
    /// Writes the trials that were put off because the file system is slow.
    void flush();

private:
    static constexpr const char* log_closing = "\n]}\n";

    void append(const std::string& entry);

    OutputFile file_;
    FileLock lock_;
    std::string front_ = R"({"format": 1, "trials": [)";
    std::map<std::string, Searches> stored_;
    CodeFiles code_files_;
    std::map<std::uint64_t, FileHashes> files_by_search_;
    std::uint64_t last_search_ = 0;
    bool is_current_ = true;
};

bool has_content(const std::string& path);

} // namespace clgauge::detail
