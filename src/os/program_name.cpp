// Finds the script among the options of a known interpreter.
#include "os/program_name.hpp"

#include <algorithm>
#include <array>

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

} // namespace

std::string program_name(const std::vector<std::string>& command) {
    std::string name = command.empty() ? "" : last_part(command.front());
    for (std::size_t i = 1; is_interpreter(name) && i < command.size(); ++i) {
        const std::string& word = command[i];
        if (word.empty() || word[0] != '-') {
            return word.empty() ? name : last_part(word);
        }
        const bool is_short = word.size() > 1 && word[1] != '-';
        if (word == "-" || (is_short && word.back() == 'c') || (word == "-e" && name.find("sh") == std::string::npos)) {
            break; // The interpreter is given code, not a script.
        }
        if (word == "-W" || word == "-X" || word == "-o") {
            ++i; // These options take a value.
        }
    }
    return name.empty() ? "program" : name;
}

} // namespace clgauge::detail
