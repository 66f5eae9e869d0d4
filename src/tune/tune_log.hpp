// Every trial of every search, in a file that is whole at each moment.
#pragma once

#include "os/file_lock.hpp"
#include "os/output_file.hpp"
#include "tune/objective.hpp"

namespace clgauge::detail {

class TuneLog {
public:
    /// A search's trials, by its number. A later search has a higher one.
    using Searches = std::map<std::uint64_t, std::vector<Evaluation>>;

    /// Reads what is there. Throws `Error`, and leaves the file alone, if that is no log or another process has it.
    explicit TuneLog(const std::string& path);

    /// Those that were in the file when it was opened.
    const Searches& searches_of(const std::string& test) { return stored_[test]; }

    std::uint64_t new_search() { return ++last_search_; }
    void add(const std::string& test, std::uint64_t search, const Evaluation& evaluation);
    /// Writes what a slow file system had put off.
    void flush();

private:
    void append(const std::string& entry);

    OutputFile file_;
    FileLock lock_;
    std::string front_ = R"({"format": 1, "trials": [)";
    std::map<std::string, Searches> stored_;
    std::uint64_t last_search_ = 0;
    bool is_current_ = true;
};

/// Whether there is a file with something in it.
bool has_content(const std::string& path);

} // namespace clgauge::detail
