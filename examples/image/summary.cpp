#include "summary.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

namespace {

void write(const std::string& path, std::ios::openmode mode, const std::string& line) {
    std::ofstream file{path, mode};
    if (!(file << line << "\r\n" << std::flush)) {
        throw clgauge::Error{"cannot write '" + path + "'. Check the folder given to --summary-file."};
    }
}

} // namespace

void start_summary(const std::string& path) {
    constexpr auto mark = "IMAGE_SUITE_SUMMARY_STARTED";
    if (std::getenv(mark) == nullptr) {
        write(path, std::ios::trunc,
              "test,total_execution_time_reference,total_execution_time_optimized,"
              "kernel_only_execution_time_optimized");
        setenv(mark, "1", 1);
    }
}

void add_to_summary(const std::string& path, const std::string& test,
                    const std::map<std::string, clgauge::MeasurementsMap>& passed) {
    const auto cell = [&](const char* implementation, const char* key) {
        const auto found = passed.find(implementation);
        const clgauge::Measurement* const time = found == passed.end() ? nullptr : found->second.find(key);
        return time == nullptr ? "," : fmt::format(",{:.6f}", time->median().as<double>() / 1e6);
    };
    constexpr auto total = "Wall clock/Wall clock time";
    write(path, std::ios::app, test + cell("cpu", total) + cell("ours", total) + cell("ours", "OpenCLTimer/[kernels]"));
}
