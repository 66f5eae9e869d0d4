// Sends each finished test to the console and to every file that the flags name.
#pragma once

#include "report/console.hpp"
#include "report/exit_code.hpp"
#include "report/formats.hpp"
#include "report/html.hpp"
#include "report/table.hpp"

#include <set>

namespace clgauge::detail {

class Reporter {
public:
    struct Setup {
        std::vector<std::string> command;
        std::uint64_t seed = 0;
        std::vector<std::string> parameters; ///< The CSV has a column for each.
        Stream log = Stream::out;
        bool summary = true;
        bool writes_whole = false;              ///< The files change only in `finish`.
        std::vector<std::string> tunables = {}; ///< The trials' CSV has a column for each.
        std::optional<Shards> shards = {};
        std::optional<Context> stored = {}; ///< Stored results bring their context, and show warnings in the table.
    };

    /// Checks every path, and writes nothing yet. Throws `Error`.
    Reporter(const WriteOptions& options, Setup setup);

    /// Shows the test and adds it to the files, which still say that they are incomplete.
    void add(const TestResult& test);

    /// Ends the files with this stand-in until the next `add`, in case the process does not live to report the test.
    void expect(const TestResult& test);

    /// Writes each file that is out of date, because the run has just begun or because a slow write was put off.
    void flush();

    /// Overwrites each file that an earlier run left, so that it cannot be taken for this run's result.
    void outdate_old_files();

    /// Writes the files whole. After `clear`, it may be called again.
    void finish(bool complete);
    void clear();

    bool has_failures() const { return !failures_.empty(); }
    /// Returns the exit code that the tests and the outputs call for.
    int outcome() const {
        return failed_to_write_ ? exit_code::bad_usage : has_failures() ? exit_code::failed : exit_code::ok;
    }
    /// Returns whether an output could not be written. The error is already on stderr.
    bool failed_to_write() const { return failed_to_write_; }
    bool shows_progress() const { return options_.log_level >= LogLevel::info; }

private:
    void show(const TestResult& test);
    bool needs(Format format) const;
    TableStyle style(bool colour) const;
    void update_files();
    std::string closing(Format format, bool complete) const;
    std::string expected_text(Format format) const;
    std::string document(Format format, bool complete) const;
    void log(const std::string& text);
    template <typename Write>
    void try_writing(FormatFile& file, Write write);

    WriteOptions options_;
    Setup setup_;
    Context context_;
    std::list<FormatFile> files_;
    std::map<Format, std::string> bodies_; ///< Each holds a document up to its last test.
    std::vector<PageCase> page_cases_;
    std::vector<std::size_t> csv_row_ends_;
    std::optional<TestResult> expected_;
    StatusCounts counts_{};
    std::vector<std::string> failures_;
    std::set<WarningKind> warned_;
    std::uint64_t next_page_ns_ = 0;
    bool failed_to_write_ = false;
};

} // namespace clgauge::detail
