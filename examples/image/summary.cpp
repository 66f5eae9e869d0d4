// Appends a row to the summary for each test, from whichever worker has run it.
#include "summary.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace {

constexpr std::string_view header = "test,total_execution_time_reference,total_execution_time_optimized,"
                                    "kernel_only_execution_time_optimized\r\n";

/// Workers inherit this variable, and so can tell this run's rows from those of an earlier run.
constexpr auto start_variable = "IMAGE_SUITE_START";

void write(const std::string& path, std::ios::openmode mode, std::string_view text) {
    std::ofstream file{path, mode};
    if (!(file << text << std::flush)) {
        throw clgauge::Error{"cannot write '" + path + "'. Check the folder given to --summary-file."};
    }
}

} // namespace

void start_summary(const std::string& path) {
    write(path, std::ios::app, "");
    if (std::string line; std::getline(std::ifstream{path}, line) && line.rfind("test,total_execution_time", 0) != 0) {
        throw clgauge::Error{"'" + path + "' is no summary, and would be lost. Give --summary-file another name."};
    }
    const auto now = std::filesystem::file_time_type::clock::now().time_since_epoch().count();
    setenv(start_variable, std::to_string(now).c_str(), 0);
}

void add_to_summary(const std::string& path, const std::string& test,
                    const std::map<std::string, clgauge::MeasurementsMap>& passed) {
    const auto cell = [&](const char* implementation, const char* key) {
        const auto found = passed.find(implementation);
        const clgauge::Measurement* const time = found == passed.end() ? nullptr : found->second.find(key);
        return time == nullptr ? "," : fmt::format(",{:.6f}", time->median().as<double>() / 1e6);
    };
    constexpr auto total = "Wall clock/Wall clock time";
    const char* const start = std::getenv(start_variable);
    const bool is_old =
        start != nullptr && std::filesystem::last_write_time(path).time_since_epoch().count() < std::stoll(start);
    if (is_old || std::filesystem::is_empty(path)) {
        write(path, std::ios::trunc, header);
    }
    write(path, std::ios::app,
          test + cell("cpu", total) + cell("ours", total) + cell("ours", "OpenCLTimer/[kernels]") + "\r\n");
}
