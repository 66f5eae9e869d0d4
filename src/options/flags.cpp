#include "options/flags.hpp"

#include "options/flag_values.hpp"
#include "options/overwrites.hpp"
#include "options/rival_writers.hpp"
#include "os/program_name.hpp"
#include "os/secrets.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using Arguments = std::vector<std::string>;

std::string variable_of(const Flag& flag) {
    std::string name = "CLGAUGE_";
    for (const char letter : flag.name.substr(2)) {
        name += letter == '-' ? '_' : static_cast<char>(letter - 'a' + 'A');
    }
    return name;
}

/// CLI11 takes the next word for an empty value, finds -h in -host, and stops at every `--`. It treats a word or a
/// value as plain text if this mark, which no argument can hold, stands before it.
constexpr char text_mark = '\0';

std::string unmarked(std::string word) {
    word.erase(std::remove(word.begin(), word.end(), text_mark), word.end());
    return word;
}

/// Returns the flag of that name if it takes a value, or else null.
const Flag* flag_with_value(const std::vector<Flag>& flags, const std::string& name) {
    const auto found = std::find_if(flags.begin(), flags.end(),
                                    [&](const Flag& flag) { return flag.name == name && flag.value != nullptr; });
    return found != flags.end() ? &*found : nullptr;
}

/// Returns the arguments after the program's name, last first as CLI11 takes them.
Arguments marked_for_cli11(ProgramKind program_kind, const std::vector<Flag>& flags, const Arguments& arguments) {
    Arguments words;
    bool is_for_ros = false; // ROS 2 has a --log-level of its own, between --ros-args and --.
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        std::string word = arguments[i];
        is_for_ros = program_kind == ProgramKind::session && word != "--" && (is_for_ros || word == "--ros-args");
        const bool is_flag =
            word == "-h" || (starts_with(word, "--") && (word != "--" || takes_operands(program_kind)));
        if (is_for_ros || !is_flag) {
            word.insert(word.begin(), text_mark);
        } else if (const std::size_t equals = word.find('=');
                   equals != std::string::npos && flag_with_value(flags, word.substr(0, equals)) != nullptr) {
            word.insert(equals + 1, 1, text_mark);
        }
        words.push_back(std::move(word));
    }
    return {words.rbegin(), words.rend()};
}

/// Returns the arguments that are not our flags. Throws `Error` for a word that nobody else will read.
Arguments rest_of(ProgramKind program_kind, const Arguments& remaining) {
    Arguments rest;
    bool is_past_flags = shares_command_line(program_kind);
    for (const std::string& marked : remaining) {
        const std::string word = unmarked(marked);
        if (is_past_flags) {
            rest.push_back(word);
        } else if (marked == "--") {
            is_past_flags = true;
        } else if (word == "-" && takes_files(program_kind)) {
            rest.emplace_back("/dev/stdin");
        } else if (takes_operands(program_kind) && !starts_with(word, "-")) {
            rest.push_back(word);
            is_past_flags = !takes_files(program_kind);
        } else {
            throw Error{unknown_flag(program_kind, word)};
        }
    }
    return rest;
}

void keep_for_children(const Flag& flag, const std::string& value, Options& options) {
    if (std::string_view{flag.group} == "Write" || std::string_view{flag.group} == "Judge" || flag.name == "--filter") {
        return;
    }
    std::string& passed = options.child_variables[variable_of(flag)];
    passed = flag.repeats && !passed.empty() ? passed + "\n" + value : value;
    if ((flag.program_kinds & static_cast<unsigned>(ProgramKind::run)) != 0) {
        options.run_flags.push_back(flag.name + "=" + value);
    }
}

[[noreturn]] void refuse_missing_value(const Flag& flag) {
    throw Error{fmt::format("{0} needs a value: {0}={1}", flag.name, flag.value)};
}

void apply_flag(const Flag& flag, const std::string& value, Options& options) {
    try {
        flag.apply(options, value);
        keep_for_children(flag, flag.value != nullptr ? value : "1", options);
    } catch (const Error& error) {
        const std::string_view cause = error.what();
        throw Error{fmt::format("{}: {}{}", flag.name, cause, cause.back() == '?' ? "" : ".")};
    }
}

void apply_values(const Flag& flag, const CLI::results_t& values, Options& options) {
    for (const std::string& value : values) {
        const bool is_from_variable = environment_variable(variable_of(flag).c_str()) == value;
        if (starts_with(value, "--") && !is_from_variable) { // CLI11 has taken the next flag as this one's value.
            refuse_missing_value(flag);
        }
        // The variable of a flag that may be repeated holds a value on each line.
        const bool is_list = flag.repeats && is_from_variable;
        for (const std::string& each : is_list ? split_list(value, '\n') : Arguments{unmarked(value)}) {
            apply_flag(flag, each, options);
        }
    }
}

void declare(CLI::App& app, const Flag& flag, Options& options) {
    CLI::Option* option = nullptr;
    if (flag.value == nullptr) {
        option = app.add_flag_callback(
            flag.name, [&] { apply_flag(flag, {}, options); }, flag.help);
    } else {
        const auto apply = [&](const CLI::results_t& values) { return apply_values(flag, values, options), true; };
        option = app.add_option(flag.name, CLI::callback_t{apply},
                                std::string{flag.help} + (flag.repeats ? "; may be repeated" : ""))
                     ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    option->group(flag.group)->option_text(flag.value != nullptr ? flag.value : " ");
    if (!starts_with(flag.name, "--list")) {
        option->envname(variable_of(flag));
    }
}

/// Returns what the program does, and examples of its use.
std::pair<const char*, const char*> description_of(ProgramKind program_kind) {
    switch (program_kind) {
    case ProgramKind::cases:
        return {"Runs and measures this program's cases.",
                "./bench --instruments=opencl_timer,wall_clock --json-file=run.json\n./bench --filter=blur --set "
                "size=640,1280\n./bench --tune --budget=50 --presets=presets.json"};
    case ProgramKind::tests:
        return {"clgauge adds these flags to the test framework's own.",
                "./tests --each-test --instruments=opencl_timer"};
    case ProgramKind::session:
        return {"clgauge adds these flags to the program's own.", "./program --deadline=33ms --trace-file=trace.json"};
    case ProgramKind::run:
        return {
            "Measures a program as it is: clgauge run [flags] -- program arguments",
            "clgauge run -- python3 script.py\nclgauge run --skip=5 --duration=30 --json-file=run.json -- ./service"};
    case ProgramKind::advise:
        return {
            "Says what to change in a program, at which lines, and what that will save: clgauge advise [flags] -- "
            "program arguments\n"
            "It runs the program several times, so the program must be safe to run again. Only the first run's output "
            "is shown.",
            "clgauge advise -- python3 camera.py\nclgauge advise --runs=1 --html-file=advice.html -- ./app input.mp4"};
    case ProgramKind::rails:
        return {"Lists the power rails.", "clgauge rails --rail-file=meter:mW:/run/meter"};
    case ProgramKind::devices:
        return {"Lists the OpenCL devices.", "clgauge devices --log-format=json\nclgauge devices --calibrate"};
    case ProgramKind::ab:
        return {"Runs two builds in turn, and exits 3 if the new one is slower: clgauge ab [flags] -- old-command --vs "
                "new-command",
                "clgauge ab -- old/bench --vs new/bench\nclgauge ab --markdown-file=pr.md -- ctest --test-dir old --vs "
                "ctest --test-dir new"};
    case ProgramKind::tune:
        return {"Searches for the best values in a command's arguments: clgauge tune [flags] -- command arguments",
                "clgauge tune --set tile=8,16,32 --set unroll=1,2,4 -- ./generate --tile={tile} -u {unroll}\n"
                "clgauge tune --replay=space.csv --budget=100 --seed=1"};
    case ProgramKind::compare:
        return {"Judges stored results, each side a file or a folder of runs: clgauge compare OLD NEW",
                "clgauge compare main_runs/ branch_runs/ --gate='OpenCLTimer/blur$'"};
    case ProgramKind::report:
        return {"Turns stored results, or a stored comparison, into another format: clgauge report FILE",
                "clgauge report run.json --csv-file=run.csv"};
    case ProgramKind::merge:
        return {"Joins the results of shards or of CTest's tests: clgauge merge FILE|FOLDER...",
                "clgauge merge shard*.json --json-file=all.json"};
    }
    return {"", ""};
}

void expand_paths(Options& options) {
    const std::optional<Shard>& shard = options.choose.shard;
    const auto expand = [&](std::string& path, bool is_file) {
        const bool is_own = path.find("%r") != std::string::npos || path.find("%p") != std::string::npos;
        const bool is_shared =
            shard && shard->is_automatic && shard->count > 1 && !is_own && !path.empty() && !starts_with(path, "/dev/");
        if (is_file && is_shared) {
            throw Error{fmt::format(
                "every rank would write '{}', and all but one be lost. Put %r in the name, or use --results-dir.",
                path)};
        }
        path = expand_path(path, shard);
        if (is_own) {
            options.own_paths.push_back(path);
        }
    };
    expand(options.write.log_file, true);
    expand(options.write.trace.path, true);
    expand(options.write.results_dir, false);
    expand(options.write.sources_dir, false);
    expand(options.tune.log, true);
    for (auto& [format, path] : options.write.paths) {
        expand(path, true);
    }
}

} // namespace

std::string unknown_flag(ProgramKind program_kind, const std::string& argument) {
    const std::string word = masked({argument}).front();
    if (!starts_with(word, "-")) {
        return fmt::format("unexpected argument '{}'.{} See --help.", word,
                           program_kind == ProgramKind::cases ? " Did you mean '--filter=" + word + "'?" : "");
    }
    std::vector<std::string> names{"--help"};
    for (const Flag& flag : flags_of(program_kind)) {
        names.push_back(flag.name);
    }
    const std::string name = word.substr(0, word.find('='));
    return fmt::format("unknown flag '{}'.{} See --help.", name, did_you_mean(name, names));
}

Options read_flags(ProgramKind program_kind, const Arguments& arguments) {
    Options options;
    if (program_kind == ProgramKind::run || program_kind == ProgramKind::advise ||
        program_kind == ProgramKind::session) {
        options.instruments = {"opencl_timer", "opencl_calls", "region_timer", "wall_clock"};
    }
    const std::vector<Flag> flags = flags_of(program_kind);
    const auto [description, examples] = description_of(program_kind);
    CLI::App app{description, program_name(arguments)};
    app.get_formatter()->column_width(30);
    app.footer(fmt::format("CLGAUGE_JSON_FILE stands for --json-file, and so on.\n\nExamples:\n{}", examples));
    app.allow_extras()->prefix_command(takes_operands(program_kind) && !takes_files(program_kind));
    for (const Flag& flag : flags) {
        declare(app, flag, options);
    }
    try {
        Arguments words = marked_for_cli11(program_kind, flags, arguments);
        app.parse(words);
        options.rest = rest_of(program_kind, app.remaining());
    } catch (const CLI::CallForHelp&) {
        options.help = app.help();
    } catch (const CLI::ParseError& error) {
        if (const Flag* const last = flag_with_value(flags, arguments.back())) {
            refuse_missing_value(*last);
        }
        throw Error{fmt::format("{}. See --help.", error.what())};
    }
    return options;
}

Options parse_flags(ProgramKind program_kind, const Arguments& arguments) {
    return with_settled_outputs(read_flags(program_kind, arguments), program_kind, arguments);
}

Options with_settled_outputs(Options options, ProgramKind program_kind, const Arguments& arguments) {
    expand_paths(options);
    options.write.results_dir = environment_variable(results_variable).value_or(options.write.results_dir);
    if (options.help) {
        return options;
    }
    refuse_overwrites(program_kind, options, arguments);
    // What is made from stored files can be made again. Only its framework knows whether a test binary will run tests.
    const bool only_lists = options.list_tests || options.list_instruments || options.list_devices;
    if (!takes_files(program_kind) && program_kind != ProgramKind::tests && !only_lists) {
        avoid_rival_writers(options);
    }
    return options;
}

std::map<std::string, std::string> without_our_files(std::map<std::string, std::string> environment) {
    for (const Flag& flag : flags_of(static_cast<ProgramKind>(~0U))) {
        const bool is_replaced = flag.name.find("-file") != std::string::npos || flag.name == "--sources-dir";
        if (std::string_view{flag.group} == "Write" && is_replaced && environment_variable(variable_of(flag).c_str())) {
            environment[variable_of(flag)] = "";
        }
    }
    return environment;
}

} // namespace clgauge::detail
