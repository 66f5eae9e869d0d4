// Finds the script among the options of a known interpreter.
#include "os/program_name.hpp"

#include "os/strings.hpp"

#include <algorithm>
#include <array>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::string last_part(const std::string& path) {
    return path.substr(path.rfind('/') + 1);
}

bool is_interpreter(const std::string& name) {
    constexpr std::array interpreters{"python", "pypy", "sh",    "bash",    "dash", "zsh",   "ruby",
                                      "perl",   "node", "julia", "Rscript", "lua",  "luajit"};
    const std::string without_version = name.substr(0, name.find_last_not_of("0123456789.") + 1);
    return std::find(interpreters.begin(), interpreters.end(), without_version) != interpreters.end();
}

/// Returns whether the word is code or a whole command line, as the title that a process gives itself may be. Such a
/// word may hold a secret, so it must not become a name.
bool is_more_than_a_path(const std::string& word) {
    return (word.find_first_of("=;'\"") != std::string::npos || word.find(" -") != std::string::npos ||
            word.find("://") != std::string::npos) &&
           access(word.c_str(), F_OK) != 0;
}

} // namespace

std::string program_name(const std::vector<std::string>& command) {
    const std::string program = command.empty() ? "" : command.front();
    std::string name = last_part(is_more_than_a_path(program) ? program.substr(0, program.find(' ')) : program);
    for (std::size_t i = 1; is_interpreter(name) && i < command.size(); ++i) {
        const std::string& word = command[i];
        if (word.empty() || word[0] != '-') {
            return word.empty() || is_more_than_a_path(word) ? name : last_part(word);
        }
        const bool is_short = word.size() > 1 && word[1] != '-';
        const bool is_shell = name.find("sh") != std::string::npos;
        if (word == "-" || (is_short && (is_shell ? word.find('c') != std::string::npos : word.back() == 'c')) ||
            (!is_shell && (word == "-e" || word == "--eval" || starts_with(word, "-c")))) {
            break; // The interpreter is given code, not a script.
        }
        if (word == "-W" || word == "-X" || word == "-o") {
            ++i; // These options take a value.
        }
    }
    return name.empty() ? "program" : name;
}

} // namespace clgauge::detail
