#include "framework/flags.hpp"

#include "os/program_name.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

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

/// Takes out what is ours, with each value as an argument of its own, and leaves the rest in `options`.
Arguments own_arguments(Front front, const std::vector<Flag>& flags, const Arguments& arguments, Options& options) {
    Arguments own;
    for (auto word = arguments.begin() + (arguments.empty() ? 0 : 1); word != arguments.end(); ++word) {
        const std::string name = word->substr(0, word->find('='));
        const auto flag =
            std::find_if(flags.begin(), flags.end(), [&](const Flag& known) { return known.name == name; });
        if (name == "--help" || name == "-h") {
            own.emplace_back("--help");
        } else if (flag == flags.end() && front == Front::tests) {
            options.rest.push_back(*word);
        } else if (front == Front::run && (*word == "--" || word->rfind('-', 0) != 0)) {
            options.rest.assign(word + (*word == "--" ? 1 : 0), arguments.end());
            break;
        } else if (flag == flags.end()) {
            throw Error{unknown_flag(front, *word)};
        } else if (flag->value == nullptr) {
            own.push_back(*word);
        } else if (name != *word) {
            own.insert(own.end(), {name, word->substr(name.size() + 1)});
        } else if (++word != arguments.end() && word->rfind("--", 0) != 0) {
            own.insert(own.end(), {name, *word});
        } else {
            throw Error{fmt::format("{0} needs a value: {0}={1}", name, flag->value)};
        }
    }
    return own;
}

void declare(CLI::App& app, const Flag& flag, Options& options) {
    const auto apply = [&flag, &options](const std::string& value) {
        try {
            flag.apply(options, value);
        } catch (const Error& error) {
            const std::string_view cause = error.what();
            throw Error{fmt::format("{}: {}{}", flag.name, cause, cause.back() == '?' ? "" : ".")};
        }
    };
    CLI::Option* option = nullptr;
    if (flag.value == nullptr) {
        option = app.add_flag_callback(
            flag.name, [apply] { apply({}); }, flag.help);
    } else {
        const auto apply_each = [apply](const CLI::results_t& values) {
            std::for_each(values.begin(), values.end(), apply);
            return true;
        };
        option = app.add_option(flag.name, CLI::callback_t{apply_each}, flag.help)
                     ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
    option->group(flag.group)->option_text(flag.value != nullptr ? flag.value : " ");
    if (flag.name.rfind("--list", 0) != 0) {
        option->envname(variable_of(flag));
    }
}

const char* description_of(Front front) {
    switch (front) {
    case Front::cases:
        return "Runs and measures this program's cases.";
    case Front::tests:
        return "clgauge adds these flags to the test framework's own.";
    case Front::run:
        return "Measures a program as it is: clgauge run [flags] -- program arguments";
    case Front::rails:
        return "Lists the power rails.";
    case Front::devices:
        return "Lists the OpenCL devices.";
    }
    return "";
}

} // namespace

std::string unknown_flag(Front front, const std::string& argument) {
    if (argument.rfind('-', 0) != 0) {
        return fmt::format("unexpected argument '{}'.{} See --help.", argument,
                           front == Front::cases ? " Did you mean '--filter=" + argument + "'?" : "");
    }
    std::vector<std::string> names{"--help"};
    for (const Flag& flag : flags_of(front)) {
        names.push_back(flag.name);
    }
    const std::string name = argument.substr(0, argument.find('='));
    return fmt::format("unknown flag '{}'.{} See --help.", name, did_you_mean(name, names));
}

Options parse_flags(Front front, const Arguments& arguments) {
    Options options;
    if (front == Front::run) {
        options.instruments = {"opencl_timer", "opencl_calls", "wall_clock"};
    }
    const std::vector<Flag> flags = flags_of(front);
    CLI::App app{description_of(front), program_name(arguments)};
    app.get_formatter()->column_width(30);
    app.footer("CLGAUGE_JSON_FILE stands for --json-file, and so on.");
    for (const Flag& flag : flags) {
        declare(app, flag, options);
    }
    Arguments own = own_arguments(front, flags, arguments, options);
    std::reverse(own.begin(), own.end()); // as CLI11 takes them
    try {
        app.parse(own);
    } catch (const CLI::CallForHelp&) {
        options.help = app.help();
    } catch (const CLI::ParseError& error) {
        throw Error{fmt::format("{}. See --help.", error.what())};
    }
    return options;
}

} // namespace clgauge::detail
