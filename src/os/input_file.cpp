// Reads a whole file or pipe up to a size limit, and lists the files below a folder.
#include "os/input_file.hpp"

#include "os/descriptor.hpp"

#include <clgauge/detail/spelling.hpp>
#include <clgauge/error.hpp>

#include <array>
#include <fcntl.h>
#include <filesystem>
#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {

namespace fs = std::filesystem;

std::string read_file(const std::string& path, std::size_t limit) {
    const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    std::error_code not_a_file;
    const std::uintmax_t size = file ? fs::file_size(path, not_a_file) : 0;
    const auto refuse_past_limit = [&](std::uintmax_t bytes) {
        if (bytes > limit) {
            throw Error{fmt::format("cannot read '{}': it has over {} MiB, which is the limit.", path, limit >> 20U)};
        }
    };
    refuse_past_limit(not_a_file ? 0 : size);
    std::string content;
    for (std::array<char, 1 << 16> chunk;;) {
        const ssize_t got = file ? TEMP_FAILURE_RETRY(read(file.number(), chunk.data(), chunk.size())) : -1;
        if (got < 0) {
            throw Error{fmt::format("cannot read '{}': {}. Check the path.", path, last_os_error())};
        }
        if (got == 0) {
            return content;
        }
        refuse_past_limit(content.size() + static_cast<std::size_t>(got));
        content.append(chunk.data(), static_cast<std::size_t>(got));
    }
}

std::vector<std::string> files_at(const std::string& path, const std::string& extension) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
        return {path};
    }
    std::vector<std::string> files;
    for (fs::recursive_directory_iterator entry{path, error}; !error && entry != end(entry); entry.increment(error)) {
        if (entry->path().filename().string().front() == '.') {
            entry.disable_recursion_pending();
        } else if (lower_case(entry->path().extension().string()) == extension) {
            files.push_back(entry->path());
        }
    }
    if (error || files.empty()) {
        throw Error{fmt::format("cannot read the folder '{}': {}. Name one that --results-dir has filled.", path,
                                error ? error.message() : "it holds no " + extension + " file")};
    }
    std::sort(files.begin(), files.end());
    return files;
}

} // namespace clgauge::detail
