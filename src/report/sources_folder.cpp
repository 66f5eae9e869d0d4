// Knows its own files by an index, which holds a hash of each.
#include "report/sources_folder.hpp"

#include "os/descriptor.hpp"
#include "os/output_file.hpp"
#include "os/secrets.hpp"
#include "os/strings.hpp"
#include "results/text.hpp"

#include <clgauge/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>
#include <iterator>
#include <sstream>

namespace clgauge::detail {
namespace {
namespace sources_folder { // This keeps the short names away from the files that are compiled with this one.

constexpr std::string_view heading = "clgauge wrote these files, and replaces them in its next run with this folder.\n";
constexpr std::array<std::string_view, 5> extensions{".cl", ".il", ".bin", ".options", ".log"};

bool is_our_name(std::string_view name) {
    const std::string_view extension = name.substr(std::min(name.find('.'), name.size()));
    name.remove_suffix(extension.size());
    return take_prefix(name, "program_") && parse_exactly<std::size_t>(name) &&
           std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

/// Returns nothing for a link, or anything else that we never write.
std::optional<std::string> content_of(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(std::filesystem::symlink_status(path, ignored))) {
        return std::nullopt;
    }
    std::ostringstream content;
    content << std::ifstream{path, std::ios::binary}.rdbuf();
    return content.str();
}

std::string index_line(const std::string& name, std::string_view content) {
    return fmt::format("  {}  {}", StableHash{}.add(content).text(), name);
}

/// Masks what a label would, which sees the name of a macro without its `-D`. Options with no secret stay as they are.
std::string masked_options(const std::string& options) {
    std::string spaced;
    std::istringstream stream{options};
    for (std::string word; stream >> word;) {
        spaced += spaced.empty() ? "" : " ";
        spaced += word.size() > 2 && starts_with(word, "-D") ? word.insert(2, " ") : word;
    }
    const std::string shown = masked_text(spaced);
    return shown == spaced ? options : shown;
}

/// Returns null for a program that has no code of its own.
const char* extension_of(ProgramOrigin origin) {
    return origin == ProgramOrigin::source   ? ".cl"
           : origin == ProgramOrigin::il     ? ".il"
           : origin == ProgramOrigin::binary ? ".bin"
                                             : nullptr;
}

std::string remarks_on(const ProgramFacts& facts, const ProgramList& list) {
    std::string text;
    if (!facts.kernels.empty()) {
        text += "  Kernels: " + printable(fmt::format("{}", fmt::join(facts.kernels, ", "))) + "\n";
    }
    std::set<std::size_t> parts;
    for (const std::uint64_t part : facts.parts) {
        if (const auto number = list.numbers.find(part); number != list.numbers.end()) {
            parts.insert(number->second);
        }
    }
    if (!parts.empty()) {
        text += fmt::format("  {}: program {}\n", facts.origin == ProgramOrigin::linked ? "Linked from" : "Headers",
                            fmt::join(parts, ", program "));
    }
    if (facts.origin == ProgramOrigin::binary) {
        text +=
            "  It came from a binary, so its source is not known. If that is a cache's, run with the cache empty.\n";
    }
    if (facts.origin == ProgramOrigin::unknown) {
        text += "  Its code is not known.\n";
    } else if (extension_of(facts.origin) != nullptr && facts.code == nullptr) {
        text += "  There was no room to keep its code.\n";
    }
    return text;
}

} // namespace sources_folder
} // namespace

SourcesFolder::SourcesFolder(const std::string& path) : path_(path) {
    std::error_code error;
    if (std::filesystem::create_directories(path_, error); error) {
        throw Error{fmt::format("--sources-dir cannot make the folder '{}': {}. Name another.", path, error.message())};
    }
    claim_ = claim_file(path_ / index_name);
    if (claim_ == nullptr) {
        throw Error{fmt::format("another run is writing sources to '{}'. Put %p or %r in --sources-dir.", path)};
    }
    own_files();
    const OutputFile can_be_written{path_ / index_name};
}

std::vector<std::string> SourcesFolder::files_in(const std::string& path) {
    std::vector<std::string> files;
    std::error_code error;
    for (std::filesystem::directory_iterator entry{path, error}, end; !error && entry != end; entry.increment(error)) {
        if (sources_folder::is_our_name(entry->path().filename().native())) {
            files.push_back(entry->path());
        }
    }
    return files;
}

std::vector<std::string> SourcesFolder::own_files() const {
    using namespace sources_folder;
    const auto refusal = [](const std::string& file) {
        return Error{fmt::format("--sources-dir would replace '{}', which clgauge did not write or which has changed "
                                 "since. Move it, or name another folder.",
                                 file)};
    };
    std::error_code ignored;
    const std::string index = content_of(path_ / index_name).value_or("");
    if (std::filesystem::exists(std::filesystem::symlink_status(path_ / index_name, ignored)) &&
        !starts_with(index, heading)) {
        throw refusal(path_ / index_name);
    }
    std::set<std::string> lines;
    std::istringstream stream{index};
    for (std::string line; std::getline(stream, line);) {
        lines.insert(line);
    }
    std::vector<std::string> files = files_in(path_);
    for (const std::string& file : files) {
        const std::optional<std::string> content = content_of(file);
        if (!content || lines.count(index_line(std::filesystem::path{file}.filename(), *content)) == 0) {
            throw refusal(file);
        }
    }
    return files;
}

void SourcesFolder::write(const ProgramList& list) const {
    using namespace sources_folder;
    std::string index{heading};
    std::map<std::string, std::shared_ptr<const std::string>> files;
    for (std::size_t i = 0; i < list.programs.size(); ++i) {
        const auto& [key, facts] = list.programs[i];
        index += fmt::format("\nprogram {}\n{}", i + 1, remarks_on(facts, list));
        const auto add = [&](const char* extension, const std::shared_ptr<const std::string>& content) {
            const std::string name = fmt::format("program_{}{}", i + 1, extension);
            index += index_line(name, *content) + "\n";
            files[name] = content;
        };
        if (const char* const extension = extension_of(facts.origin); extension != nullptr && facts.code != nullptr) {
            add(extension, facts.code);
        }
        add(".options", std::make_shared<std::string>(masked_options(key.second) + "\n"));
        if (facts.log) {
            std::istringstream options{key.second};
            const std::vector<std::string> words{std::istream_iterator<std::string>{options}, {}};
            add(".log", std::make_shared<std::string>(masked_text(*facts.log, secrets_in(words))));
        }
    }
    index += list.is_cut ? "\nThere was no room to keep the programs that were built after these.\n" : "";
    for (const std::string& file : own_files()) {
        if (std::error_code error; !std::filesystem::remove(file, error) && error) {
            throw Error{fmt::format("cannot remove '{}': {}. Name another --sources-dir.", file, error.message())};
        }
    }
    // The index comes first, so that the next run knows the files even if this one is killed now.
    OutputFile{path_ / index_name}.replace(index);
    for (const auto& [name, content] : files) {
        const std::filesystem::path path = path_ / name;
        const Descriptor file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
        if (!file || !write_all(file.number(), *content)) {
            const std::string cause = last_os_error();
            if (std::error_code ignored; file) {
                std::filesystem::remove(path, ignored);
            }
            throw Error{fmt::format("cannot write '{}': {}. Name another --sources-dir.", path.string(), cause)};
        }
    }
}

} // namespace clgauge::detail
