// Only the words are seen, so what a script opens by itself, or what a shell's wildcard stands for, is not found.
#include "os/named_files.hpp"

#include "os/shell_words.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <climits>
#include <filesystem>
#include <set>

namespace clgauge::detail {
namespace {

void add_with_inner_words(const std::string& word, int depth, std::vector<std::string>& words) {
    words.push_back(word);
    if (const std::vector<std::string> inner = shell_words(word); depth > 0 && inner != std::vector{word}) {
        for (const std::string& each : inner) {
            add_with_inner_words(each, depth - 1, words);
        }
    }
}

std::vector<std::string> pieces_between(std::string_view separators, std::string_view text) {
    std::vector<std::string> pieces;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        if (end > start) {
            pieces.emplace_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
    return pieces;
}

std::vector<std::string> folders_in_variable(const char* name) {
    return pieces_between(":", environment_variable(name).value_or(""));
}

/// Finds the `x` in `x`, `--in=x`, `-ix`, `@x`, `a,x`, `json:x` and `file://x`.
std::set<std::string> names_in_word(const std::string& word) {
    const std::vector<std::string> pieces = pieces_between("=,:@[]{}", word);
    std::set<std::string> names{pieces.begin(), pieces.end()};
    names.insert({word, word.substr(word.find('=') + 1)});
    if (word.size() > 2 && word[0] == '-' && word[1] != '-') {
        names.insert(word.substr(2));
    }
    return names;
}

std::vector<std::string> files_of_module(std::string module) {
    std::replace(module.begin(), module.end(), '.', '/');
    std::vector<std::string> folders = folders_in_variable("PYTHONPATH");
    folders.emplace_back(".");
    std::vector<std::string> files;
    for (const std::string& folder : folders) {
        for (const char* const ending : {".py", "/__main__.py", "/__init__.py"}) {
            files.push_back((std::filesystem::path{folder} / module).string() + ending);
        }
    }
    return files;
}

} // namespace

std::vector<std::string> with_inner_words(const std::vector<std::string>& command) {
    constexpr int deepest_script = 3;
    std::vector<std::string> words;
    for (const std::string& word : command) {
        add_with_inner_words(word, deepest_script, words);
    }
    return words;
}

void for_each_named_path(const std::vector<std::string>& words, const std::function<void(const std::string&)>& visit) {
    const std::vector<std::string> program_folders = folders_in_variable("PATH");
    const std::string home = environment_variable("HOME").value_or("");
    std::filesystem::path entered; // The command has changed to this folder.
    const auto visit_name = [&](std::string_view name) {
        const bool is_at_home = take_prefix(name, "~/") || take_prefix(name, "$HOME/");
        const std::filesystem::path path = std::filesystem::path{is_at_home ? home : ""} / name;
        visit(path);
        if (!entered.empty()) {
            visit(entered / path);
        }
    };
    std::string_view previous;
    for (const std::string& word : words) {
        if (word.size() < PATH_MAX) {
            for (const std::string& name : names_in_word(word)) {
                visit_name(name);
            }
            if (previous == "-m" || starts_with(word, "-m")) {
                const std::vector<std::string> files = files_of_module(previous == "-m" ? word : word.substr(2));
                std::for_each(files.begin(), files.end(), visit_name);
            }
            if (word.find('/') == std::string::npos && !starts_with(word, "-")) {
                for (const std::string& folder : program_folders) {
                    visit(std::filesystem::path{folder} / word);
                }
            }
            if (std::error_code ignored;
                (previous == "cd" || previous == "-C") && std::filesystem::is_directory(entered / word, ignored)) {
                entered /= word;
            }
        }
        previous = word;
    }
}

} // namespace clgauge::detail
