// Hands CLI11 what a Session has left of the command line.
#pragma once

#include <CLI/CLI.hpp>

/// Returns false if it printed the help instead.
inline bool parse_arguments(CLI::App& app, const std::vector<std::string>& arguments) {
    try {
        app.parse(std::vector<std::string>{arguments.rbegin(), arguments.rend()}); // CLI11 reads from the back.
        return true;
    } catch (const CLI::CallForHelp& help) {
        app.exit(help);
        return false;
    }
}
