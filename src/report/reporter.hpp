// Sends each finished test to the console and to every file that the flags name.
#pragma once

#include "report/console.hpp"
#include "report/formats.hpp"
#include "report/table.hpp"

#include <set>

namespace clgauge::detail {

class Reporter {
public:
    struct Setup {
        std::vector<std::string> command;
        std::uint64_t seed = 0;
        std::vector<std::string> parameters; ///< the CSV's columns
        Stream log = Stream::out;
        bool summary = true;
        bool writes_whole = false;              ///< the files change only in `finish`
        std::vector<std::string> tunables = {}; ///< the columns of the trials' CSV
        std::optional<Shards> shards = {};
        std::optional<Context> stored = {}; ///< of results that were read; their warnings are then a part of the table
    };

    /// Checks every path, and writes nothing yet. Throws `Error`.
    Reporter(const WriteOptions& options, Setup setup);

    /// The files then hold the test, and say that they are incomplete.
    void add(const TestResult& test);

    /// Has the files end with this test until the next call, in case the process does not live to make one.
    void expect(const TestResult& test);

    /// Writes what a slow file system had put off, or that a run has begun.
    void flush();

    /// Has each file that is there from an earlier run say that this one is incomplete.
    void outdate_old_files();

    /// Writes the files whole. With `clear` first, it may be called again.
    void finish(bool complete);
    void clear();

    bool has_failures() const { return !failures_.empty(); }
    /// It has been said on stderr.
    bool failed_to_write() const { return failed_to_write_; }
    bool shows_progress() const { return options_.log_level >= LogLevel::info; }

private:
    void show(const TestResult& test);
    bool needs(Format format) const;
    TableStyle style(bool colour) const;
    std::string tail(Format format) const;
    std::string document(Format format, bool complete) const;
    void log(const std::string& text);
    template <typename Write>
    void attempt(FormatFile& file, Write write);

    WriteOptions options_;
    Setup setup_;
    Context context_;
    std::list<FormatFile> files_;
    std::map<Format, std::string> fronts_;
    std::vector<std::size_t> csv_row_ends_;
    std::optional<TestResult> expected_;
    StatusCounts counts_{};
    std::vector<std::string> failures_;
    std::set<WarningKind> warned_;
    std::uint64_t next_page_ = 0;
    bool failed_to_write_ = false;
};

} // namespace clgauge::detail
