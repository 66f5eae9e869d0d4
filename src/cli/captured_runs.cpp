#include "cli/captured_runs.hpp"

#include "options/flags.hpp"
#include "os/secrets.hpp"
#include "results/json.hpp"
#include "results/unique_names.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace clgauge::detail {

namespace fs = std::filesystem;

std::string CapturedRun::last_message() const {
    const std::string trimmed = output.substr(0, output.find_last_not_of(" \n") + 1);
    const std::size_t error = trimmed.rfind("error: ");
    return error != std::string::npos
               ? trimmed.substr(error, std::min<std::size_t>(trimmed.find('\n', error) - error, 400))
               : trimmed.substr(trimmed.rfind('\n') + 1, 400);
}

bool CapturedRuns::wait_for(ChildProcess& child, std::uint64_t deadline) {
    do {
        wait_until_readable({signals_.descriptor()}, std::min(deadline, steady_ns_after(std::chrono::seconds{1})));
        throw_if_interrupted(signals_);
    } while (!child.ending() && steady_ns() < deadline);
    return child.ending().has_value();
}

bool CapturedRuns::wait_while_results_come(ChildProcess& child, Nanoseconds timeout) {
    for (Nanoseconds left = timeout; left > Nanoseconds{};) {
        const fs::file_time_type before = fs::last_write_time(results_folder());
        if (wait_for(child, steady_ns_after(left))) {
            return true;
        }
        // Results are put in place by a rename, which touches their folder.
        const fs::file_time_type last = fs::last_write_time(results_folder());
        left = last == before ? Nanoseconds{}
                              : std::min(timeout, timeout - std::chrono::duration_cast<Nanoseconds>(
                                                                fs::file_time_type::clock::now() - last));
    }
    return false;
}

CapturedRun CapturedRuns::execute(const std::vector<std::string>& command, const Environment& environment,
                                  std::optional<Nanoseconds> timeout) {
    constexpr off_t kept_output = 16 << 20;
    const Descriptor log{open((folder_.path() + "/log").c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
    if (log.number() < 0) {
        throw Error{"cannot make a file in '" + folder_.path() + "': " + last_os_error()};
    }
    ChildProcess::Launch launch{command.front(), command, without_our_files(environment)};
    launch.output = log.number();
    launch.own_group = timeout.has_value();
    ChildProcess child{launch};
    const bool has_ended = timeout ? wait_while_results_come(child, *timeout) : wait_for(child, never);
    if (!has_ended) {
        child.send(SIGTERM);
        wait_for(child, steady_ns_after(std::chrono::seconds{1}));
    }
    const off_t size = std::max<off_t>(lseek(log.number(), 0, SEEK_END), 0);
    std::string output(static_cast<std::size_t>(std::min(size, kept_output)), ' ');
    [[maybe_unused]] const ssize_t got =
        pread(log.number(), output.data(), output.size(), size - std::min(size, kept_output));
    // A failure's output is masked before a line is cut from it, since half a secret would not be found.
    const bool is_clean = has_ended && child.ending()->is_clean();
    return {has_ended ? child.ending() : std::nullopt, is_clean ? output : masked_text(output, secrets_in(command))};
}

CapturedRun CapturedRuns::run(const std::vector<std::string>& command, Environment environment,
                              std::optional<Nanoseconds> timeout) {
    const std::string folder = environment[results_variable] = results_folder();
    fs::remove_all(folder);
    fs::create_directory(folder);
    CapturedRun run = execute(command, environment, timeout);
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
        run.is_complete = run.is_complete && results.complete;
        for (TestResult& test : results.tests) {
            test.name = names.take(test.name);
            run.tests.push_back(std::move(test));
        }
    }
    return run;
}

} // namespace clgauge::detail
