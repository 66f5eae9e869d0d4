#include "cli/compared_command.hpp"

#include "os/program_name.hpp"
#include "results/text.hpp"

#include <clgauge/dataset.hpp>

#include <fmt/format.h>
#include <sstream>

namespace clgauge::detail {

ComparedCommand::ComparedCommand(std::vector<std::string> command, SignalCatcher& signals) : runs_(signals) {
    // With these options of ctest, a further -I would not narrow the choice to one test.
    const auto widens = [](const std::string& word) {
        return word == "-I" || word == "--tests-information" || word == "-U" || word == "--union" ||
               word == "--rerun-failed";
    };
    if (program_name(command) == "ctest" && std::none_of(command.begin(), command.end(), widens)) {
        list_ctests(command);
    } else {
        units_.push_back({{}, std::move(command)});
    }
}

void ComparedCommand::list_ctests(const std::vector<std::string>& command) {
    const CapturedRun listing = runs_.run(joined(command, {"-N"}), {});
    std::istringstream lines{listing.output};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words{line};
        std::string word;
        char mark = 0;
        // -I counts among the tests that the other options choose, whatever their numbers.
        if (words >> word >> mark && word == "Test" && mark == '#' && line.find(": ") != std::string::npos) {
            units_.push_back(
                {line.substr(line.find(':') + 2),
                 joined(command, {"--output-on-failure", "-I", fmt::format("{0},{0}", units_.size() + 1)})});
        }
    }
    if (units_.empty()) {
        throw Error{
            fmt::format("{} lists no test ({}). Check its --test-dir.", command_text(command), listing.last_message())};
    }
}

} // namespace clgauge::detail
