#include "report/reporter.hpp"

#include "os/program_name.hpp"
#include "os/secrets.hpp"
#include "report/csv.hpp"
#include "report/gbench.hpp"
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

/// Puts a comma before an item of JSON, unless it is the first in the body.
std::string after_comma(const std::string& body, const std::string& item) {
    return body.back() == '}' ? "," + item : item;
}

} // namespace

Reporter::Reporter(const WriteOptions& options, Setup setup)
    : options_(options), setup_(std::move(setup)), context_(setup_.stored ? *setup_.stored
                                                                          : Context{CLGAUGE_VERSION,
                                                                                    current_date(),
                                                                                    masked(setup_.command),
                                                                                    describe_host(),
                                                                                    {},
                                                                                    setup_.seed,
                                                                                    setup_.shards}) {
    FormatPaths paths = options.files();
    if (!options.results_dir.empty()) {
        paths.emplace_back(Format::json, path_in(options.results_dir, context_));
    }
    if (!options.trace.path.empty()) {
        paths.emplace_back(Format::none, options.trace.path); // The trace's path is only checked here.
    }
    files_ = open_files(paths);
    files_.remove_if([](const FormatFile& file) { return file.format == Format::none; });
    clear();
}

void Reporter::clear() {
    bodies_ = {{Format::json, json_opening()},
               {Format::csv, csv_header(setup_.parameters)},
               {Format::pretty, ""},
               {Format::gbench, gbench_opening()},
               {Format::trials_csv, trials_csv_header(setup_.tunables)},
               {Format::t4, t4_opening}};
    csv_row_ends_.clear();
    page_cases_.clear();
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
void Reporter::try_writing(FormatFile& file, Write write) {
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
    if (needs(Format::html)) {
        page_cases_.emplace_back(test);
    }
    if (needs(Format::json)) {
        bodies_[Format::json] += after_comma(bodies_[Format::json], json_member(test));
    }
    for (const std::string& row : needs(Format::gbench) ? gbench_rows(test) : std::vector<std::string>{}) {
        bodies_[Format::gbench] += after_comma(bodies_[Format::gbench], row);
    }
    for (const std::string& entry : needs(Format::t4) ? t4_entries(test) : std::vector<std::string>{}) {
        bodies_[Format::t4] += after_comma(bodies_[Format::t4], entry);
    }
    if (needs(Format::trials_csv)) {
        bodies_[Format::trials_csv] += trials_csv_rows(test, setup_.tunables);
    }
    if (needs(Format::csv)) {
        for (const std::string& row : csv_rows(test, setup_.parameters, context_)) {
            csv_row_ends_.push_back((bodies_[Format::csv] += row).size());
            bodies_[Format::csv] += csv_ending(false);
        }
    }
    if (needs(Format::pretty)) {
        bodies_[Format::pretty] += table_of(test, style(false));
    }
    update_files();
    show(test);
}

void Reporter::show(const TestResult& test) {
    const bool logs_table = options_.log_format == Format::pretty && options_.log_file.empty() &&
                            (options_.log_level > LogLevel::error || is_failure(test.status));
    if (logs_table) {
        TableStyle shown = style(takes_colour(setup_.log));
        shown.warnings = setup_.stored.has_value();
        const std::string table = table_of(test, shown);
        log(table.substr(0, table.size() - 1)); // The table's empty last line comes after the warnings.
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

void Reporter::update_files() {
    for (FormatFile& file : files_) {
        file.is_current = false;
    }
    flush();
}

void Reporter::expect(const TestResult& test) {
    expected_ = test;
    update_files();
}

std::string Reporter::closing(Format format, bool complete) const {
    return format == Format::json     ? json_closing(context_, complete)
           : format == Format::gbench ? gbench_closing(context_, complete)
           : format == Format::t4     ? t4_closing
                                      : "";
}

std::string Reporter::expected_text(Format format) const {
    return !expected_                 ? ""
           : format == Format::json   ? after_comma(bodies_.at(format), json_member(*expected_))
           : format == Format::pretty ? table_of(*expected_, style(false))
           : format == Format::csv    ? csv_rows(*expected_, setup_.parameters, context_).front() + csv_ending(false)
                                      : "";
}

void Reporter::flush() {
    if (setup_.writes_whole) {
        return;
    }
    for (FormatFile& file : files_) {
        // A page cannot be appended to, so it is rewritten seldom enough to take at most a twentieth of the run.
        if (file.format == Format::html && !file.is_current && steady_ns() >= next_page_ns_) {
            const std::uint64_t start = steady_ns();
            if (expected_) {
                page_cases_.emplace_back(*expected_);
            }
            try_writing(file, [&] { file.is_current = file.output.rewrite(document(Format::html, false)); });
            if (expected_) {
                page_cases_.pop_back();
            }
            next_page_ns_ = steady_ns() + std::max<std::uint64_t>(20 * (steady_ns() - start), 500'000'000);
        } else if (file.format != Format::html && !file.is_current) {
            const std::string end = expected_text(file.format) + (file.format == Format::pretty
                                                                      ? summary_of(counts_, {}, false, style(false))
                                                                      : closing(file.format, false));
            try_writing(file, [&] { file.is_current = file.output.grow(bodies_[file.format], end); });
        }
    }
}

std::string Reporter::document(Format format, bool complete) const {
    if (format == Format::html) {
        return results_page(page_cases_, context_, complete);
    }
    const std::string& body = bodies_.at(format);
    if (format != Format::csv) {
        const bool has_summary = format == Format::pretty && setup_.summary;
        return body +
               (has_summary ? summary_of(counts_, failures_, complete, style(false)) : closing(format, complete));
    }
    std::string text;
    std::size_t start = 0;
    for (const std::size_t end : csv_row_ends_) {
        text.append(body, start, end - start) += csv_ending(complete);
        start = end + std::strlen(csv_ending(false));
    }
    return text.append(body, start);
}

void Reporter::outdate_old_files() {
    for (FormatFile& file : files_) {
        if (file.output.is_there()) {
            try_writing(file, [&] { file.output.replace(document(file.format, false)); });
        }
    }
}

void Reporter::finish(bool complete) {
    expected_.reset();
    for (FormatFile& file : files_) {
        try_writing(file, [&] { file.output.replace(document(file.format, complete)); });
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
