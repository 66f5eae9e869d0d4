#include "report/reporter.hpp"

#include "os/program_name.hpp"
#include "report/csv.hpp"
#include "report/gbench.hpp"
#include "report/html.hpp"
#include "report/trial_export.hpp"
#include "results/json.hpp"

#include <cerrno>
#include <cstring>
#include <fmt/format.h>
#include <random>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// Containers that share a folder also share process ids, so the name has a random part.
std::string path_in(const std::string& folder, const Context& context) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw Error{
            fmt::format("cannot create the folder '{}': {}. Choose another --results-dir.", folder, error.message())};
    }
    std::string date = context.date;
    date.erase(std::remove_if(date.begin(), date.end(), [](char letter) { return letter == '-' || letter == ':'; }),
               date.end());
    return fmt::format("{}/{:.100}-{}-{}-{:08x}.json", folder, program_name(context.command), date, getpid(),
                       std::random_device{}());
}

std::string after_comma(const std::string& front, const std::string& item) {
    return front.back() == '}' ? "," + item : item;
}

} // namespace

Reporter::Reporter(const WriteOptions& options, Setup setup)
    : options_(options), setup_(std::move(setup)),
      context_(
          setup_.stored
              ? *setup_.stored
              : Context{
                    CLGAUGE_VERSION, current_date(), setup_.command, describe_host(), {}, setup_.seed, setup_.shards}) {
    FormatPaths paths = options.files();
    if (!options.results_dir.empty()) {
        paths.emplace_back(Format::json, path_in(options.results_dir, context_));
    }
    if (!options.trace.path.empty()) {
        paths.emplace_back(Format::none, options.trace.path); // only to be checked
    }
    files_ = open_files(paths);
    files_.remove_if([](const FormatFile& file) { return file.format == Format::none; });
    clear();
}

void Reporter::clear() {
    fronts_ = {{Format::json, json_opening()},
               {Format::csv, csv_header(setup_.parameters)},
               {Format::pretty, ""},
               {Format::gbench, gbench_opening()},
               {Format::trials_csv, trials_csv_header(setup_.tunables)},
               {Format::t4, t4_opening}};
    csv_row_ends_.clear();
    counts_ = {};
    failures_.clear();
}

bool Reporter::needs(Format format) const {
    return (options_.log_format == format && format != Format::pretty) ||
           std::any_of(files_.begin(), files_.end(), [&](const FormatFile& file) { return file.format == format; });
}

TableStyle Reporter::style(bool colour) const {
    return {colour, options_.log_level == LogLevel::debug, options_.log_level >= LogLevel::info};
}

void Reporter::log(const std::string& text) {
    // A reader that has seen enough, such as `head`, is no failure.
    if (!print(setup_.log, text) && errno != EPIPE && !std::exchange(failed_to_write_, true)) {
        print_error("cannot write the log: " + last_os_error());
    }
}

template <typename Write>
void Reporter::attempt(FormatFile& file, Write write) {
    try {
        write();
        file.has_failed = false;
    } catch (const Error& error) {
        if (!std::exchange(file.has_failed, true)) {
            print_error(error.what());
        }
    }
}

void Reporter::add(const TestResult& test) {
    expected_.reset();
    ++counts_[static_cast<std::size_t>(test.status)];
    if (is_failure(test.status)) {
        failures_.push_back(test.name);
    }
    for (const DeviceDescription& device : test.devices) {
        if (std::find(context_.devices.begin(), context_.devices.end(), device) == context_.devices.end()) {
            context_.devices.push_back(device);
        }
    }
    if (needs(Format::json) || needs(Format::html)) {
        fronts_[Format::json] += after_comma(fronts_[Format::json], json_member(test));
    }
    for (const std::string& row : needs(Format::gbench) ? gbench_rows(test) : std::vector<std::string>{}) {
        fronts_[Format::gbench] += after_comma(fronts_[Format::gbench], row);
    }
    for (const std::string& entry : needs(Format::t4) ? t4_entries(test) : std::vector<std::string>{}) {
        fronts_[Format::t4] += after_comma(fronts_[Format::t4], entry);
    }
    if (needs(Format::trials_csv)) {
        fronts_[Format::trials_csv] += trials_csv_rows(test, setup_.tunables);
    }
    if (needs(Format::csv)) {
        for (const std::string& row : csv_rows(test, setup_.parameters, context_)) {
            csv_row_ends_.push_back((fronts_[Format::csv] += row).size());
            fronts_[Format::csv] += csv_ending(false);
        }
    }
    if (needs(Format::pretty)) {
        fronts_[Format::pretty] += table_of(test, style(false));
    }
    for (FormatFile& file : files_) {
        file.is_current = false;
    }
    flush();
    show(test);
}

void Reporter::show(const TestResult& test) {
    const bool logs_table = options_.log_format == Format::pretty && options_.log_file.empty() &&
                            (options_.log_level > LogLevel::error || is_failure(test.status));
    if (logs_table) {
        TableStyle shown = style(takes_colour(setup_.log));
        shown.warnings = setup_.stored.has_value();
        const std::string table = table_of(test, shown);
        log(table.substr(0, table.size() - 1)); // its empty line comes after the warnings
    } else if (is_failure(test.status) && !test.whole_program) {
        print_error(fmt::format("{}: {}", test.name, test.errors.empty() ? name_of(test.status) : test.errors.front()));
    }
    const bool warns = !setup_.stored && options_.log_level >= LogLevel::warning && test.status == Status::passed;
    for (const Warning& warning : test.warnings) {
        const bool is_of_run = warning.kind == WarningKind::debug_build || warning.kind == WarningKind::cpu_scaling;
        if (warns && (!is_of_run || warned_.insert(warning.kind).second)) {
            print_warning(is_of_run ? warning.message : test.name + ": " + warning.message);
        }
    }
    if (logs_table) {
        log("\n");
    }
}

void Reporter::expect(const TestResult& test) {
    expected_ = test;
    for (FormatFile& file : files_) {
        file.is_current = false;
    }
    flush();
}

std::string Reporter::tail(Format format) const {
    std::string text;
    if (format == Format::json) {
        text =
            (expected_ ? after_comma(fronts_.at(format), json_member(*expected_)) : "") + json_closing(context_, false);
    } else if (format == Format::gbench) {
        text = gbench_closing(context_, false);
    } else if (format == Format::pretty) {
        text = (expected_ ? table_of(*expected_, style(false)) : "") + summary_of(counts_, {}, false, style(false));
    } else if (format == Format::t4) {
        text = t4_closing;
    } else if (format == Format::csv && expected_) {
        text = csv_rows(*expected_, setup_.parameters, context_).front() + csv_ending(false);
    }
    return text;
}

void Reporter::flush() {
    if (setup_.writes_whole) {
        return;
    }
    for (FormatFile& file : files_) {
        // A page is written whole each time, so only at the start, the end and now and then.
        if (file.format == Format::html && !file.is_current && steady_ns() >= next_page_) {
            const std::uint64_t start = steady_ns();
            attempt(file, [&] {
                file.is_current = file.output.rewrite(html_page(fronts_[Format::json] + tail(Format::json)));
            });
            next_page_ = steady_ns() + std::max<std::uint64_t>(20 * (steady_ns() - start), 500'000'000);
        } else if (file.format != Format::html && !file.is_current) {
            attempt(file, [&] { file.is_current = file.output.grow(fronts_[file.format], tail(file.format)); });
        }
    }
}

std::string Reporter::document(Format format, bool complete) const {
    if (format == Format::html) {
        return html_page(document(Format::json, complete));
    }
    const std::string& front = fronts_.at(format);
    if (format == Format::json) {
        return front + json_closing(context_, complete);
    }
    if (format == Format::gbench) {
        return front + gbench_closing(context_, complete);
    }
    if (format == Format::t4 || format == Format::trials_csv) {
        return front + tail(format);
    }
    if (format == Format::pretty) {
        return front + (setup_.summary ? summary_of(counts_, failures_, complete, style(false)) : "");
    }
    std::string text;
    std::size_t start = 0;
    for (const std::size_t end : csv_row_ends_) {
        text.append(front, start, end - start) += csv_ending(complete);
        start = end + std::strlen(csv_ending(false));
    }
    return text.append(front, start);
}

void Reporter::outdate_old_files() {
    for (FormatFile& file : files_) {
        if (file.output.is_there()) {
            attempt(file, [&] { file.output.replace(document(file.format, false)); });
        }
    }
}

void Reporter::finish(bool complete) {
    expected_.reset();
    for (FormatFile& file : files_) {
        attempt(file, [&] { file.output.replace(document(file.format, complete)); });
        failed_to_write_ = failed_to_write_ || file.has_failed;
    }
    if (options_.log_format == Format::none || !options_.log_file.empty()) {
        log("");
    } else if (options_.log_format != Format::pretty) {
        log(document(options_.log_format, complete));
    } else if (setup_.summary) {
        log(summary_of(counts_, failures_, complete, style(takes_colour(setup_.log))));
    }
}

} // namespace clgauge::detail
