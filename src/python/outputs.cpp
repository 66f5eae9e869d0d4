#include "python/outputs.hpp"

#include "options/rival_writers.hpp"
#include "options/shared_outputs.hpp"
#include "os/per_process.hpp"
#include "os/secrets.hpp"
#include "os/this_process.hpp"
#include "results/json.hpp"
#include "results/text.hpp"

#include <atomic>
#include <filesystem>

namespace clgauge::detail {
namespace {

/// The caller prints the table with its warnings, if it wants them.
WriteOptions quiet_outputs(Options& options) {
    if (!options.names_log_format && options.write.log_file.empty()) {
        options.write.log_format = Format::none;
        options.write.log_level = std::min(options.write.log_level, LogLevel::error);
    }
    options.write.trace = {}; // The measuring itself writes that.
    avoid_rival_writers(options);
    return outputs_of_session(options);
}

/// Each call has a trace of its own, so that of the second is `trace.2.json`.
std::string numbered_trace_path(const std::string& path) {
    static std::atomic<unsigned> count{0};
    const unsigned number = ++count;
    std::filesystem::path numbered{path};
    return number == 1 ? path
                       : numbered.replace_extension(std::to_string(number) + numbered.extension().string()).string();
}

struct ProcessFiles {
    std::mutex mutex;
    std::optional<ResultFiles> files;
};

} // namespace

Options options_of_call(ProgramKind kind, const std::vector<std::string>& flags) {
    const std::vector<std::string> arguments = joined({"clgauge"}, flags);
    Options options = read_flags(kind, arguments);
    if (!options.rest.empty() || options.help) {
        throw Error{unknown_flag(kind, options.help ? "--help" : options.rest.front())};
    }
    const Options of_variables = read_flags(kind, {"clgauge"});
    WriteOptions& write = options.write;
    for (const auto& [format, path] : of_variables.write.paths) {
        if (write.paths[format] == path) {
            write.paths.erase(format);
        }
    }
    if (!write.trace.path.empty() && write.trace.path == of_variables.write.trace.path) {
        write.trace.path = numbered_trace_path(write.trace.path);
    }
    write.log_file = write.log_file != of_variables.write.log_file ? write.log_file : "";
    options.names_log_format = options.names_log_format &&
                               (!of_variables.names_log_format || write.log_format != of_variables.write.log_format);
    const bool has_own_folder =
        write.results_dir != of_variables.write.results_dir && !environment_variable(results_variable);
    options = with_settled_outputs(std::move(options), ProgramKind::tests, {"clgauge"});
    options.write.results_dir = has_own_folder ? options.write.results_dir : "";
    return options;
}

ResultFiles::ResultFiles(Options options)
    : options_(std::move(options)),
      reporter_(quiet_outputs(options_), {own_command_line(), options_.settings.seed, {}, Stream::error, false}) {
    reporter_.outdate_old_files();
}

ResultFiles& ResultFiles::of_process() {
    ProcessFiles& shared = PerProcess<ProcessFiles>::instance();
    const std::lock_guard guard{shared.mutex};
    return shared.files ? *shared.files : shared.files.emplace(parse_flags(ProgramKind::tests, {"clgauge"}));
}

void ResultFiles::add(TestResult result) {
    const std::lock_guard guard{mutex_};
    result.name = names_.take(masked_text(result.name));
    mask_messages(result);
    reporter_.add(result);
}

void ResultFiles::finish(bool complete) {
    const std::lock_guard guard{mutex_};
    reporter_.finish(complete);
    if (reporter_.failed_to_write()) {
        throw Error{"not all files could be written; the cause is on stderr"};
    }
}

std::string document_of(const Results& results) {
    std::string text = json_opening();
    for (const TestResult& test : results.tests) {
        text += (&test == results.tests.data() ? "" : ",") + json_member(test);
    }
    return text + json_closing(results.context, results.complete);
}

std::string document_of(const TestResult& result, const Options& options) {
    const Context context{CLGAUGE_VERSION, current_date(), masked(own_command_line()),
                          describe_host(), result.devices, options.settings.seed};
    return document_of({context, true, {result}});
}

} // namespace clgauge::detail
