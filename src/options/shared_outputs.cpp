#include "options/shared_outputs.hpp"

#include "os/this_process.hpp"

#include <filesystem>

namespace clgauge::detail {
namespace {

constexpr const char* run_table_variable = "CLGAUGE_DETAIL_RUN_TABLE";
constexpr const char* run_folder_variable = "CLGAUGE_DETAIL_RUN_RESULTS";

bool prints_table(const WriteOptions& options) {
    return options.log_format == Format::pretty && options.log_file.empty() && options.log_level > LogLevel::error;
}

} // namespace

std::map<std::string, std::string> variables_for_outputs(const WriteOptions& of_run) {
    std::map<std::string, std::string> variables;
    if (prints_table(of_run)) {
        variables[run_table_variable] = "1";
    }
    if (!of_run.results_dir.empty()) {
        variables[run_folder_variable] = std::filesystem::absolute(of_run.results_dir);
    }
    return variables;
}

WriteOptions outputs_of_session(const Options& options) {
    WriteOptions own = options.write;
    if (std::error_code ignored;
        std::filesystem::equivalent(own.results_dir, environment_variable(run_folder_variable).value_or(""), ignored)) {
        own.results_dir.clear();
    }
    // A session that has measuring flags of its own keeps its table, which may hold what that of `clgauge run` lacks.
    const bool has_own_table = options.names_log_format || !options.child_variables.empty();
    if (environment_variable(run_table_variable) && prints_table(own) && !has_own_table) {
        own.log_format = Format::none;
    }
    return own;
}

} // namespace clgauge::detail
