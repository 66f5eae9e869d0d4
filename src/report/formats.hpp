// The formats, and the files that the flags name for them.
#pragma once

#include "os/output_file.hpp"

#include <array>
#include <list>
#include <map>

namespace clgauge::detail {

enum class Format { pretty, json, csv, gbench, markdown, html, trials_csv, t4, none };
inline constexpr std::array format_names{"pretty", "json",       "csv", "gbench", "markdown",
                                         "html",   "trials_csv", "t4",  "none"};

enum class LogLevel { error, warning, info, debug };

using FormatPaths = std::vector<std::pair<Format, std::string>>;

struct TraceOptions {
    std::string path;
    std::uint64_t limit = 512'000'000; ///< The limit is in bytes.
};

struct WriteOptions {
    Format log_format = Format::pretty;
    LogLevel log_level = LogLevel::info;
    std::string log_file;
    std::map<Format, std::string> paths;
    std::string results_dir;
    std::string sources_dir;
    TraceOptions trace;

    /// Returns every file that is to be written, the log's included.
    FormatPaths files() const;
    bool writes_to(const std::string& path) const;
    /// Throws `Error` if this input is also an output.
    void refuse_to_overwrite(const std::string& path) const;
    bool asks_for(Format format) const { return log_format == format || paths.count(format) != 0; }
    bool logs_data() const { return log_format != Format::pretty && log_format != Format::none && log_file.empty(); }
};

struct FormatFile {
    FormatFile(Format file_format, const std::string& path) : format(file_format), output(path) {}

    Format format;
    OutputFile output;
    bool is_current = false;
    bool has_failed = false;
};

/// Checks that each path can be written. Throws `Error`.
std::list<FormatFile> open_files(const FormatPaths& paths);

} // namespace clgauge::detail
