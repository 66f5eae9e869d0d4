// Knows each format by its first and last bytes, which are the same in every version and in an incomplete file.
#include "report/own_files.hpp"

#include "os/program_name.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "report/gbench.hpp"
#include "report/trial_export.hpp"
#include "results/json.hpp"
#include "results/text.hpp"

#include <filesystem>
#include <fstream>

namespace clgauge::detail {
namespace {

std::string bytes_of_file(const std::string& path, std::uintmax_t start, std::size_t count) {
    std::ifstream file{path, std::ios::binary};
    std::string bytes(count, ' ');
    file.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), static_cast<std::streamsize>(count));
    bytes.resize(static_cast<std::size_t>(file.gcount()));
    return bytes;
}

/// A table has no mark. Its second line heads the columns, unless a session had no time to show.
bool looks_like_table(std::string_view head, std::string_view tail) {
    const std::string_view rest = head.substr(head.find('\n') + 1);
    const std::string_view second = rest.substr(0, rest.find('\n'));
    const bool has_columns =
        starts_with(second, std::string(16, ' ')) &&
        (second.find(" total") != std::string_view::npos || second.find(" median") != std::string_view::npos);
    const std::string name = printable(program_name(own_command_line()));
    return has_columns || ((starts_with(head, name + "\n") || starts_with(head, name + "  ")) &&
                           (second.empty() || starts_with(second, "  ")) && ends_with(tail, "\n\n"));
}

} // namespace

bool is_empty_or_ours(const std::string& path, Format format) {
    constexpr std::size_t sample = 4096;
    std::error_code no_file;
    const std::uintmax_t size = std::filesystem::file_size(path, no_file);
    if (no_file || size == 0) {
        return !no_file || !std::filesystem::exists(path, no_file);
    }
    const std::string head = bytes_of_file(path, 0, sample);
    const std::string tail = bytes_of_file(path, size > sample ? size - sample : 0, sample);
    switch (format) {
    case Format::pretty:
        return looks_like_table(head, tail);
    case Format::json:
        return starts_with(head, json_opening()) || starts_with(head, "{\n  \"format\": 1,\n  \"comparison\"");
    case Format::csv:
        return starts_with(head, "test,status,instrument,measurement,unit,count,");
    case Format::gbench:
        return starts_with(head, gbench_opening()) && tail.find(R"("library_version": "clgauge )") != std::string::npos;
    case Format::html:
        return head.find("<title>clgauge</title>") != std::string::npos;
    case Format::trials_csv:
        return starts_with(head, "test,trial,");
    case Format::t4:
        return starts_with(head, t4_opening);
    case Format::none:
        return head.find(R"({"ph":"M","pid":0,"name":"process_name","args":{"name":"clgauge"}})") != std::string::npos;
    case Format::markdown:
        break;
    }
    return false;
}

std::string path_with_tag(const std::string& path, const std::string& tag) {
    std::filesystem::path tagged = path;
    return tagged.replace_extension("." + tag + tagged.extension().string());
}

} // namespace clgauge::detail
