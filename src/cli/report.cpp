#include "cli/report.hpp"

#include "compare/comparison_json.hpp"
#include "os/input_file.hpp"
#include "os/strings.hpp"
#include "report/comparison/comparison_reporter.hpp"
#include "report/gbench.hpp"
#include "report/stored_results.hpp"
#include "report/trial_export.hpp"
#include "results/json_reading.hpp"
#include "results/merge.hpp"

namespace clgauge::detail {
namespace {

namespace fs = std::filesystem;

/// With a file to write, the console stays quiet unless it is asked for.
WriteOptions with_default_log(const Options& options, Format otherwise) {
    WriteOptions write = options.write;
    if (!options.names_log_format) {
        write.log_format = !write.log_file.empty() || write.files().empty() ? otherwise : Format::none;
    }
    return write;
}

/// Returns whether a file in a folder to be merged may be replaced, because the other files hold all that it does.
bool is_left_by_earlier_merge(const std::string& path, const MergeParts& others) {
    try {
        const std::string text = read_file(path, std::size_t{1} << 30U);
        const bool is_export = starts_with(text, gbench_opening()) || starts_with(text, t4_opening);
        return is_export || is_merged_from(read_results(path), others);
    } catch (const Error&) {
        return false;
    }
}

} // namespace

int report_stored(const Options& options) {
    if (options.rest.size() != 1 || fs::is_directory(options.rest.front())) {
        throw Error{"report needs one file: clgauge report FILE [flags]. Join several with 'clgauge merge'."};
    }
    const WriteOptions write = with_default_log(options, Format::pretty);
    const Document document{options.rest.front()};
    if (document.json.contains("comparison")) {
        ComparisonReporter{write}.write(comparison_of(document));
        return exit_code::ok;
    }
    return write_results(results_of(document), write);
}

int merge_stored(const Options& options) {
    MergeParts parts;
    std::vector<std::string> replaced;
    for (const std::string& place : options.rest) {
        for (const std::string& path : files_at(place, ".json")) {
            if (options.write.writes_to(path)) {
                replaced.push_back(path);
            } else {
                parts.emplace_back(path, read_results(path));
            }
        }
    }
    for (const std::string& path : replaced) {
        if (!is_left_by_earlier_merge(path, parts)) {
            options.write.refuse_to_overwrite(path);
        }
    }
    if (parts.empty()) {
        throw Error{"merge needs files or folders of results: clgauge merge FILE... --json-file=all.json"};
    }
    const Merged merged = merge_results(std::move(parts));
    std::for_each(merged.warnings.begin(), merged.warnings.end(), print_warning);
    const int code = write_results(merged.results, with_default_log(options, Format::json));
    if (merged.missing) {
        throw Error{*merged.missing};
    }
    return code;
}

} // namespace clgauge::detail
