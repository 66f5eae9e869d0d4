#include "report/comparison/comparison_reporter.hpp"

#include "compare/comparison_json.hpp"
#include "report/comparison/comparison_text.hpp"
#include "report/exit_code.hpp"
#include "report/html.hpp"

#include <cerrno>

namespace clgauge::detail {
namespace {

std::string document(const Comparison& comparison, Format format, bool colour) {
    return format == Format::json       ? comparison_json(comparison)
           : format == Format::html     ? html_page(comparison_json(comparison))
           : format == Format::markdown ? comparison_markdown(comparison)
           : format == Format::pretty   ? comparison_table(comparison, colour)
                                        : "";
}

} // namespace

ComparisonReporter::ComparisonReporter(const WriteOptions& options)
    : log_(options.log_file.empty() ? std::optional{options.log_format} : std::nullopt) {
    if (options.asks_for(Format::csv) || options.asks_for(Format::gbench)) {
        throw Error{"a comparison is written as a table, Markdown, HTML or JSON. Use --markdown-file, --html-file or "
                    "--json-file."};
    }
    files_ = open_files(options.files());
}

int ComparisonReporter::write(const Comparison& comparison) {
    if (log_ && !print(Stream::out, document(comparison, *log_, takes_colour(Stream::out))) && errno != EPIPE) {
        throw Error{"cannot write the log: " + last_os_error()};
    }
    for (FormatFile& file : files_) {
        file.output.replace(document(comparison, file.format, false));
    }
    if (comparison.has_regression() || comparison.has_failure()) {
        return comparison.has_regression() ? exit_code::regression : exit_code::failed;
    }
    if (!comparison.doubts.empty() && log_ != Format::pretty && log_ != Format::markdown) {
        print(Stream::error, doubts_line(comparison, takes_colour(Stream::error))); // The exit code needs its reason.
    }
    return comparison.doubts.empty() ? exit_code::ok : exit_code::not_cleared;
}

} // namespace clgauge::detail
