#include "options/overwrites.hpp"

#include "os/descriptor.hpp"
#include "os/file_claim.hpp"
#include "os/input_file.hpp"
#include "os/named_files.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "report/own_files.hpp"
#include "report/sources_folder.hpp"
#include "sensors/discovery.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {
namespace overwrites { // This keeps the short names away from the files that are compiled with this one.

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Output {
    std::string flag;
    std::string path;
    Format format = Format::none;
    std::optional<FileIdentity> identity; ///< It is unset if the file is not there yet.
    bool is_updated = false; ///< Its reader refuses a file of another kind, and its writer keeps what it holds.

    bool is(const std::string& other) const {
        return identity ? identity == identity_of_file(other) : resolved_path(path) == resolved_path(other);
    }
};
using Outputs = std::vector<Output>;

bool searches(ProgramKind program_kind, const Options& options) {
    return program_kind == ProgramKind::tune || options.tune.searches;
}

std::string flag_for(Format format) {
    return fmt::format("--{}-file",
                       format == Format::trials_csv ? "trials" : format_names[static_cast<std::size_t>(format)]);
}

Outputs replaced_files(ProgramKind program_kind, const Options& options) {
    Outputs outputs;
    const auto add = [&](const std::string& flag, const std::string& path, Format format, bool is_kept = false) {
        std::error_code ignored;
        if (is_replaced_when_written(path)) {
            const std::optional<FileIdentity> identity = identity_of_file(path);
            outputs.push_back({flag, path, format, identity, is_kept && identity && fs::file_size(path, ignored) != 0});
        }
    };
    const WriteOptions& write = options.write;
    for (const auto& [format, path] : write.paths) {
        add(flag_for(format), path, format);
    }
    add("--log-file", write.log_format != Format::none ? write.log_file : "", write.log_format);
    add("--trace-file", write.trace.path, Format::none);
    if (!write.sources_dir.empty()) {
        add("--sources-dir", fs::path{write.sources_dir} / SourcesFolder::index_name, Format::none);
    }
    if (searches(program_kind, options)) {
        add("--presets", options.tune.presets, Format::none, true);
        add("--tune-log", options.tune.log, Format::none, true);
    }
    return outputs;
}

void refuse_shared_files(const Outputs& outputs) {
    for (std::size_t second = 0; second < outputs.size(); ++second) {
        for (std::size_t first = 0; first < second; ++first) {
            if (outputs[first].is(outputs[second].path)) {
                throw Error{fmt::format(
                    "two flags name the file '{}', so {} would overwrite what {} writes. Give each its own.",
                    outputs[second].path, outputs[second].flag, outputs[first].flag)};
            }
        }
    }
}

[[noreturn]] void refuse(const Output& output, const std::string& input) {
    throw Error{
        fmt::format("'{}' is both read and written, and would be lost: it is {}, and {} would replace it. Write "
                    "to another file, and check the CLGAUGE_*_FILE variables.",
                    output.path, input, output.flag)};
}

void protect(const Outputs& outputs, const std::string& path, const char* role) {
    for (const Output& output : outputs) {
        if (!path.empty() && output.is(path)) {
            refuse(output, role);
        }
    }
}

/// Returns the files that are read for a file or a folder of stored results.
Words stored_files(ProgramKind program_kind, const std::string& place) {
    try {
        return program_kind == ProgramKind::compare ? files_at(place, ".json") : Words{place};
    } catch (const Error&) {
        return {}; // The command says what is wrong with the folder.
    }
}

void protect_inputs_of_flags(const Outputs& outputs, ProgramKind program_kind, const Options& options) {
    for (const std::string& rail : options.settings.rail_files) {
        protect(outputs, split_rail_file(rail).path, "a --rail-file");
    }
    protect(outputs, options.tune.replay, "the space for --replay");
    if (!searches(program_kind, options)) {
        protect(outputs, options.tune.presets, "the file of --presets");
    }
}

/// Drops what a `clgauge` inside the command writes. That is no input, and the inner tool checks it by itself.
Words without_inner_outputs(const Words& words) {
    const std::vector<Flag> flags = flags_of(ProgramKind::run);
    const auto is_output = [&](const std::string& name) {
        return std::any_of(flags.begin(), flags.end(), [&](const Flag& flag) {
            return flag.name == name && std::string_view{flag.group} == "Write";
        });
    };
    Words kept;
    bool is_in_flags = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (is_in_flags && is_output(word.substr(0, word.find('=')))) {
            i += word.find('=') == std::string::npos ? 1U : 0U;
            continue;
        }
        const bool starts_flags = word == "run" && i > 0 && fs::path{words[i - 1]}.filename() == "clgauge";
        is_in_flags = starts_flags || (is_in_flags && starts_with(word, "--") && word != "--");
        kept.push_back(word);
    }
    return kept;
}

/// A word may name a file only by chance, so it counts only if that file is there.
void protect_named_files(const Outputs& outputs, const Words& command) {
    if (std::none_of(outputs.begin(), outputs.end(),
                     [](const Output& output) { return output.identity.has_value(); })) {
        return;
    }
    for_each_named_path(without_inner_outputs(with_inner_words(command)), [&](const std::string& path) {
        const std::optional<FileIdentity> identity = identity_of_file(path);
        for (const Output& output : outputs) {
            if (identity && identity == output.identity) {
                refuse(output, "named in the command");
            }
        }
    });
}

bool has_flag(const Words& words, const std::string& flag) {
    return std::any_of(words.begin(), words.end(),
                       [&](const std::string& word) { return word.substr(0, word.find('=')) == flag; });
}

/// The program may have a flag of the same name, for a file that it reads or appends to.
void protect_programs_own_file(const Output& output) {
    const auto is_ours = [&](Format format) { return is_empty_or_ours(output.path, format); };
    constexpr std::array log_formats{Format::pretty, Format::json, Format::csv, Format::gbench};
    if (!is_ours(output.format) &&
        (output.flag != "--log-file" || std::none_of(log_formats.begin(), log_formats.end(), is_ours))) {
        throw Error{fmt::format("{0} would replace '{1}', which clgauge did not write in that format. If {0} is the "
                                "program's own flag, give its Session a list of flags instead of argv. Otherwise "
                                "remove the file, or name another.",
                                output.flag, output.path)};
    }
}

/// A program that gives its `Session` flags of its own making may have built them from its arguments. So those
/// arguments are held only against the outputs that come from variables.
void protect_files_of_program(const Outputs& outputs, const Words& flags) {
    const Words command = own_command_line();
    Outputs from_variables;
    for (const Output& output : outputs) {
        if (!has_flag(flags, output.flag)) {
            from_variables.push_back(output);
        } else if (has_flag(command, output.flag)) {
            protect_programs_own_file(output);
        }
    }
    protect_named_files(from_variables, command);
}

} // namespace overwrites
} // namespace

void refuse_overwrites(ProgramKind program_kind, const Options& options, const std::vector<std::string>& arguments) {
    using namespace overwrites;
    Outputs outputs = replaced_files(program_kind, options);
    refuse_shared_files(outputs);
    outputs.erase(std::remove_if(outputs.begin(), outputs.end(), [](const Output& each) { return each.is_updated; }),
                  outputs.end());
    for (const std::string& file : SourcesFolder::files_in(options.write.sources_dir)) {
        outputs.push_back({"--sources-dir", file, Format::none, identity_of_file(file)});
    }
    if (outputs.empty()) {
        return;
    }
    protect(outputs, own_executable(), "this program");
    for (const Output& output : outputs) {
        if (output.identity && output.identity == identity_of_file(STDIN_FILENO)) {
            refuse(output, "the standard input");
        }
    }
    protect_inputs_of_flags(outputs, program_kind, options);
    if (takes_files(program_kind)) {
        for (const std::string& place : options.rest) {
            for (const std::string& path : stored_files(program_kind, place)) {
                protect(outputs, path, "among the stored results");
            }
        }
        return;
    }
    Words words = options.rest;
    for (const Override& parameter : options.choose.overrides) { // The values of --set may be files to work on.
        words.insert(words.end(), parameter.values.begin(), parameter.values.end());
    }
    protect_named_files(outputs, words);
    if (program_kind == ProgramKind::session) {
        protect_files_of_program(outputs, arguments);
    }
}

} // namespace clgauge::detail
