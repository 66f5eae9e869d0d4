#include "cli/contender.hpp"

#include "framework/flags.hpp"
#include "os/input_file.hpp"
#include "os/program_name.hpp"
#include "results/json.hpp"
#include "results/unique_names.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sstream>
#include <unistd.h>

namespace clgauge::detail {
namespace {

namespace fs = std::filesystem;

constexpr off_t kept_output = 16 << 20;

std::string last_lines(const std::string& text) {
    const std::string trimmed = text.substr(0, text.find_last_not_of(" \n") + 1);
    const std::size_t error = trimmed.rfind("error: ");
    return error != std::string::npos
               ? trimmed.substr(error, std::min<std::size_t>(trimmed.find('\n', error) - error, 400))
               : trimmed.substr(trimmed.rfind('\n') + 1, 400);
}

} // namespace

Contender::Contender(std::vector<std::string> command, SignalCatcher& signals) : signals_(signals) {
    // With these, a further -I would not narrow the choice.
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

void Contender::list_ctests(const std::vector<std::string>& command) {
    const auto [ending, output] = execute(joined(command, {"-N"}), {});
    std::istringstream lines{output};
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
            fmt::format("{} lists no test ({}). Check its --test-dir.", command_text(command), last_lines(output))};
    }
}

std::pair<Ending, std::string> Contender::execute(const std::vector<std::string>& command,
                                                  const Environment& environment) {
    const Descriptor log{open((folder_.path() + "/log").c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
    ChildProcess::Launch launch{command.front(), command, without_our_files(environment)};
    launch.output = log.number();
    ChildProcess child{launch};
    do {
        wait_until_readable({signals_.descriptor()}, steady_ns_after(std::chrono::seconds{1}));
        heed_signals(signals_);
    } while (!child.ending());
    const off_t size = std::max<off_t>(lseek(log.number(), 0, SEEK_END), 0);
    std::string output(static_cast<std::size_t>(std::min(size, kept_output)), ' ');
    [[maybe_unused]] const ssize_t got =
        pread(log.number(), output.data(), output.size(), size - std::min(size, kept_output));
    return {*child.ending(), output};
}

Contender::Run Contender::run(std::size_t unit, Environment environment) {
    const std::string folder = environment[results_variable] = folder_.path() + "/results";
    fs::remove_all(folder);
    fs::create_directory(folder);
    const auto [ending, output] = execute(units_[unit].command, environment);
    Run run{ending, {}, {}, last_lines(output)};
    std::multimap<fs::file_time_type, fs::path> files;
    for (const fs::directory_entry& file : fs::directory_iterator{folder}) {
        if (file.path().extension() == ".json") {
            files.emplace(file.last_write_time(), file.path());
        }
    }
    UniqueNames names;
    for (const auto& [time, path] : files) {
        Results results = read_results(path);
        run.context = results.tests.empty() ? run.context : results.context;
        for (TestResult& test : results.tests) {
            test.name = names.take(test.name);
            run.tests.push_back(std::move(test));
        }
    }
    return run;
}

} // namespace clgauge::detail
