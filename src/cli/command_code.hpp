// Finds the user's code that a command runs, as far as that can be told by reading it.
#pragma once

#include "cli/captured_runs.hpp"

#include <filesystem>
#include <set>

namespace clgauge::detail {

/// It follows the files of code that a command or a script names, Python's imports, and a program's libraries.
class CommandCode {
public:
    explicit CommandCode(CapturedRuns& runs) : runs_(runs) {}

    std::vector<std::string> files_of(const std::vector<std::string>& command);

private:
    using Paths = std::set<std::filesystem::path>;

    const Paths& files_used_by(const std::filesystem::path& file);
    void add_libraries(const std::filesystem::path& program, Paths& found);
    void add_imports(std::string_view text, const std::filesystem::path& folder, Paths& found) const;

    CapturedRuns& runs_;
    Paths import_roots_;
    std::map<std::filesystem::path, Paths> used_by_;
};

} // namespace clgauge::detail
