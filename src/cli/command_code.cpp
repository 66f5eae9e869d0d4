#include "cli/command_code.hpp"

#include "os/input_file.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "session/run/executable.hpp"
#include "tune/code_files.hpp"

#include <algorithm>
#include <fstream>

namespace clgauge::detail {
namespace {

using namespace std::string_view_literals;
using CodePath = std::filesystem::path;

constexpr std::string_view elf_file_start = "\177ELF";
constexpr auto code_word_breaks = " \t\r\n\"'`()[]{}<>,;:=|&$\\\0"sv;

std::vector<std::string_view> pieces_between(std::string_view text, std::string_view breaks) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = text.find_first_not_of(breaks); start != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(breaks, start);
        pieces.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(breaks, end);
    }
    return pieces;
}

/// Any other file that a command names may be its input or its output.
bool holds_code(const CodePath& path) {
    static const std::set<std::string> extensions{".py", ".sh",  ".bash", ".zsh", ".rb", ".pl",  ".pm", ".js",  ".jl",
                                                  ".R",  ".lua", ".jar",  ".c",   ".cc", ".cpp", ".h",  ".hpp", ".cl"};
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) {
        return false;
    }
    std::string start(elf_file_start.size(), ' ');
    std::ifstream{path, std::ios::binary}.read(start.data(), static_cast<std::streamsize>(start.size()));
    return extensions.count(path.extension()) != 0 || start == elf_file_start || starts_with(start, "#!");
}

void add_if_code(const CodePath& path, std::set<CodePath>& found) {
    std::error_code ignored;
    const CodePath whole = std::filesystem::absolute(path, ignored).lexically_normal();
    if (is_users_file(whole) && found.count(whole) == 0 && holds_code(whole)) {
        found.insert(whole);
    }
}

/// A name may be meant from the working folder, or from that of the file that has it, as in "$HERE/common.sh".
void add_named_file(const CodePath& name, const CodePath& folder, std::set<CodePath>& found) {
    for (const CodePath& path : {name, folder / name.relative_path(), folder / name.filename()}) {
        add_if_code(path, found);
    }
}

void add_named_files(std::string_view text, const CodePath& folder, std::set<CodePath>& found) {
    const std::vector<std::string_view> words = pieces_between(text, code_word_breaks);
    for (const std::string_view word : std::set<std::string_view>{words.begin(), words.end()}) {
        if (word.find_first_of("./") != std::string_view::npos) {
            add_named_file(word, folder, found);
        }
    }
}

/// Importing `a.b` runs a/__init__.py too.
void add_python_module(std::string_view dotted, CodePath path, std::set<CodePath>& found) {
    for (const std::string_view part : pieces_between(dotted, ".")) {
        path /= part;
        add_if_code(path / "__init__.py", found);
        add_if_code(path.string() + ".py", found);
    }
}

} // namespace

std::vector<std::string> CommandCode::files_of(const std::vector<std::string>& command) {
    const std::string python_path = environment_variable("PYTHONPATH").value_or("") + ":.";
    for (const std::string_view root : pieces_between(python_path, ":")) {
        import_roots_.emplace(root);
    }
    Paths found;
    for (std::size_t index = 0; index < command.size(); ++index) {
        const std::string& word = command[index];
        add_if_code(word, found);
        add_if_code(Executable::in_path(word.c_str()).path(), found); // It may follow a launcher, such as `taskset`.
        add_named_files(word, ".", found);
        add_imports(index > 0 && command[index - 1] == "-m" ? "import " + word + ".__main__" : word, ".", found);
    }
    for (const CodePath& file : found) {
        import_roots_.insert(file.parent_path());
    }
    constexpr std::size_t most_files = 2048;
    std::vector<std::string> files{found.begin(), found.end()};
    for (std::size_t next = 0; next < std::min(files.size(), most_files); ++next) {
        for (const CodePath& used : files_used_by(files[next])) {
            if (found.insert(used).second) {
                files.push_back(used);
            }
        }
    }
    return files;
}

const CommandCode::Paths& CommandCode::files_used_by(const CodePath& file) {
    const auto [place, is_new] = used_by_.try_emplace(file);
    Paths& found = place->second;
    if (!is_new) {
        return found;
    }
    try {
        const std::string content = read_file(file, std::size_t{1} << 29U);
        const std::string_view text = content;
        if (!starts_with(text, elf_file_start)) {
            add_named_files(text, file.parent_path(), found);
            add_imports(file.extension() != ".sh" ? text : "", file.parent_path(), found);
            return found;
        }
        // A library that the program opens itself is named among its strings.
        constexpr auto ending = ".so\0"sv;
        for (std::size_t at = text.find(ending); at != std::string_view::npos; at = text.find(ending, at + 1)) {
            const std::size_t start = text.find_last_of(code_word_breaks, at) + 1;
            add_named_file(text.substr(start, at + 3 - start), file.parent_path(), found);
        }
        add_libraries(file, found);
    } catch (const Error&) { // The file is still hashed, though it cannot be followed or there is no ldd.
        return found;
    }
    return found;
}

void CommandCode::add_libraries(const CodePath& program, Paths& found) {
    const std::string listing = runs_.run({"ldd", program.string()}, {}, std::chrono::seconds{60}).output;
    for (std::string_view line : pieces_between(listing, "\n\t")) { // A line is "name => path (address)".
        const std::size_t arrow = line.find(" => ");
        line.remove_prefix(arrow != std::string_view::npos ? arrow + 4 : 0);
        add_if_code(line.substr(0, line.rfind(" (")), found);
    }
}

void CommandCode::add_imports(std::string_view text, const CodePath& folder, Paths& found) const {
    for (const std::string_view line : pieces_between(text, "\n;")) {
        // The names in brackets may go on over several lines.
        const std::string_view rest = text.substr(static_cast<std::size_t>(line.data() - text.data()));
        const bool is_open = line.find("import (") != std::string_view::npos;
        const std::vector<std::string_view> words =
            pieces_between(is_open ? rest.substr(0, rest.find(')')) : line, code_word_breaks);
        if (words.size() < 2 || (words[0] != "import" && words[0] != "from")) {
            continue;
        }
        const std::string package{words[0] == "from" ? words[1] : ""};
        Paths roots = import_roots_;
        if (starts_with(package, ".")) {
            CodePath base = folder;
            for (std::size_t dot = 1; dot < package.size() && package[dot] == '.'; ++dot) {
                base /= "..";
            }
            roots = {base};
        } else {
            roots.insert(folder);
        }
        for (const CodePath& root : roots) {
            for (std::size_t name = package.empty() ? 1 : 3; name < words.size(); ++name) {
                add_python_module(std::string{package}.append(".").append(words[name]), root, found);
            }
        }
    }
}

} // namespace clgauge::detail
