// Looks a stack's addresses up in the files that they came from, and passes over those of libraries.
#include "record/site_finder.hpp"

#include "os/elf_file.hpp"
#include "os/file_version.hpp"
#include "os/per_process.hpp"
#include "os/this_process.hpp"
#include "record/library_code.hpp"

#include <filesystem>
#include <map>
#include <mutex>

namespace clgauge::detail {
namespace {

/// Results get published, so a path is given from the working folder, or else from a home folder, where it can be.
std::string publishable_path(const std::filesystem::path& file) {
    std::error_code ignored;
    const std::string folder = std::filesystem::current_path(ignored).string();
    const std::string home = environment_variable("HOME").value_or("");
    const std::string whole = file.lexically_normal().string();
    std::string_view rest = whole;
    if (folder.size() > 1 && folder != "/home" && take_prefix(rest, folder + "/")) {
        return std::string{rest};
    }
    if (home.size() > 1 && take_prefix(rest, ends_with(home, "/") ? home : home + "/")) {
        return "~/" + std::string{rest};
    }
    return take_prefix(rest, "/home/") ? "~/" + std::string{rest.substr(rest.find('/') + 1)} : whole;
}

bool is_library_module(const std::filesystem::path& module) {
    const std::filesystem::path path = module.lexically_normal();
    std::error_code ignored;
    return is_in_system_folder(path.string()) || is_library_name(path.filename().string()) ||
           std::filesystem::exists(path.parent_path().parent_path() / "conda-meta", ignored);
}

struct FrameMeaning {
    Site site;
    bool is_ours = false;
    bool is_users = false;
};

FrameMeaning meaning_of(const ModuleFile& module, std::uint64_t address) {
    const std::string name = std::filesystem::path{module.path}.filename().string();
    FrameMeaning meaning;
    meaning.site.module = name;
    if (starts_with(name, "libclgauge")) {
        meaning.is_ours = true;
        return meaning;
    }
    meaning.is_users = !is_library_module(module.path);
    const ElfFile file{module.path};
    if (module.identity.empty() || (module.identity != file.build_id() && module.identity != file_stamp(module.path))) {
        return meaning; // It has been rebuilt or removed since.
    }
    const std::string symbol = meaning.site.function = plain_function_name(file.symbol_at(address));
    std::vector<Site> lines = meaning.is_users && find_source_lines != nullptr
                                  ? find_source_lines(file.descriptor(), address)
                                  : std::vector<Site>{};
    meaning.is_ours = is_own_function(symbol);
    meaning.is_users = meaning.is_users && lines.empty() && !is_library_function(symbol);
    for (Site& line : lines) {
        line.function = &line == &lines.back() && !symbol.empty() ? symbol : plain_function_name(line.function);
        // The user's lambda may be inlined into a function of ours, but our own sources never hold the user's code.
        if (meaning.is_ours && line.file.find("/src/opencl/") != std::string::npos) {
            break;
        }
        if (!is_library_function(line.function) &&
            !is_library_source(std::filesystem::path{line.file}.lexically_normal().string())) {
            return {{line.function, publishable_path(line.file), line.line, name, {}}, false, true};
        }
    }
    return meaning;
}

struct KnownFrames {
    std::mutex mutex;
    std::map<std::pair<ModuleFile, std::uint64_t>, FrameMeaning> meanings;
};

FrameMeaning cached_meaning_of(const StackFrame& frame) {
    KnownFrames& known = PerProcess<KnownFrames>::instance();
    const std::lock_guard guard{known.mutex};
    if (known.meanings.size() > 1U << 16U) {
        known.meanings.clear();
    }
    const auto [entry, is_new] = known.meanings.try_emplace({*frame.module, frame.address});
    return is_new ? entry->second = meaning_of(*frame.module, frame.address) : entry->second;
}

} // namespace

std::optional<Site> site_in(const Stack& stack) {
    const ScriptLine& script = stack.script;
    std::optional<Site> best;
    for (const StackFrame& frame : stack.frames) {
        const FrameMeaning meaning = cached_meaning_of(frame);
        // A script's line says more than an extension's symbol.
        if (meaning.is_users && (meaning.site.line || script.file.empty())) {
            return meaning.site;
        }
        if (!meaning.is_ours && (!best || (best->function.empty() && best->module == meaning.site.module))) {
            best = meaning.site;
        }
    }
    if (script.file.empty()) {
        return best;
    }
    return Site{script.function,
                publishable_path(script.file),
                script.line != 0 ? std::optional{script.line} : std::nullopt,
                {},
                {}};
}

} // namespace clgauge::detail
