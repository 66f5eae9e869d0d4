#include "report/formats.hpp"

#include <clgauge/error.hpp>

#include <algorithm>

namespace clgauge::detail {

FormatPaths WriteOptions::files() const {
    FormatPaths all{paths.begin(), paths.end()};
    if (!log_file.empty() && log_format != Format::none) {
        all.emplace_back(log_format, log_file);
    }
    return all;
}

bool WriteOptions::writes_to(const std::string& path) const {
    const FormatPaths all = files();
    std::error_code ignored;
    return std::any_of(all.begin(), all.end(),
                       [&](const auto& file) { return std::filesystem::equivalent(path, file.second, ignored); });
}

void WriteOptions::refuse_to_overwrite(const std::string& path) const {
    if (writes_to(path)) {
        throw Error{"'" + path +
                    "' is both read and written, and would be lost. Write to another file, and check the "
                    "CLGAUGE_*_FILE variables."};
    }
}

std::list<FormatFile> open_files(const FormatPaths& paths) {
    std::list<FormatFile> files;
    for (const auto& [format, path] : paths) {
        files.emplace_back(format, path);
    }
    return files;
}

} // namespace clgauge::detail
