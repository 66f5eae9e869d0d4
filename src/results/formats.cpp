#include "results/formats.hpp"

#include <clgauge/error.hpp>

namespace clgauge::detail {

FormatPaths WriteOptions::files() const {
    FormatPaths all{paths.begin(), paths.end()};
    if (!log_file.empty() && log_format != Format::none) {
        all.emplace_back(log_format, log_file);
    }
    return all;
}

std::list<FormatFile> open_files(const FormatPaths& paths) {
    std::list<FormatFile> files;
    for (const auto& [format, path] : paths) {
        const FormatFile& added = files.emplace_back(format, path);
        for (const FormatFile& file : files) {
            if (&file != &added && file.output.is_same_file(added.output)) {
                throw Error{"two flags name the file '" + path +
                            "', so one would overwrite the other. Give each its own."};
            }
        }
    }
    return files;
}

} // namespace clgauge::detail
