// Starts a child with fork and exec, and gets the errno of a failed exec back through a pipe.
#include "os/child_process.hpp"

#include "os/process_table.hpp"
#include "os/signals.hpp"
#include "os/this_process.hpp"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (changes.count(text.substr(0, text.find('='))) == 0) {
            entries.push_back(text);
        }
    }
    for (const auto& [name, value] : changes) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

Nanoseconds duration_of(timeval time) {
    return std::chrono::seconds{time.tv_sec} + std::chrono::microseconds{time.tv_usec};
}

} // namespace

std::string ExitStatus::describe() const {
    return signal != 0 ? "was killed by " + signal_name(signal) : fmt::format("exited with code {}", code);
}

ChildProcess::ChildProcess(const Launch& launch)
    : has_group_(launch.own_group), is_independent_(launch.is_independent) {
    std::vector<std::string> arguments = launch.arguments;
    std::vector<std::string> environment = environment_with(launch.environment);
    const std::vector<char*> argv = pointers_to(arguments);
    const std::vector<char*> envp = pointers_to(environment);
    // execvpe hands a file that the kernel cannot run to the shell, which is wrong for our own executable.
    const bool is_ours = launch.program == own_executable();
    const auto refuse = [&](int error) {
        if (is_ours && error == ENOEXEC) {
            throw Error{"this program cannot start itself again, as under qemu without binfmt_misc. Try --in-process."};
        }
        const std::string cause = std::generic_category().message(error);
        const bool is_here = error == ENOENT && launch.program.find('/') == std::string::npos &&
                             access(launch.program.c_str(), F_OK) == 0;
        throw Error{fmt::format("cannot start '{}': {}.{}", launch.program, cause,
                                is_here ? " For a program in this folder, write ./ before its name." : "")};
    };
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        refuse(errno);
    }
    const Descriptor failures{ends[0]};
    Descriptor reporter{ends[1]};
    const pid_t parent = getpid();
    int parent_death_signal = SIGKILL;
    if (launch.is_independent) {
        prctl(PR_GET_PDEATHSIG, &parent_death_signal);
    }
    id_ = fork();
    if (id_ == 0) {
        // Nothing here allocates or locks, as other threads may have held locks at the fork.
        prctl(PR_SET_PDEATHSIG, parent_death_signal);
        if (launch.own_group) {
            setpgid(0, 0);
        }
        if (launch.inherited >= 0) {
            fcntl(launch.inherited, F_SETFD, 0);
        }
        if (launch.output >= 0) {
            if (const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC); nothing >= 0) {
                dup2(nothing, STDIN_FILENO);
            }
            dup2(launch.output, STDERR_FILENO);
        }
        if (launch.stdout_to_stderr || launch.output >= 0) {
            dup2(STDERR_FILENO, STDOUT_FILENO);
        }
        if (launch.before_exec) {
            launch.before_exec();
        }
        if (getppid() == parent) {
            (is_ours ? execve : execvpe)(launch.program.c_str(), argv.data(), envp.data());
        }
        const int error = errno;
        [[maybe_unused]] const ssize_t written = write(ends[1], &error, sizeof error);
        _exit(127);
    }
    if (id_ < 0) {
        refuse(errno);
    }
    reporter = {};
    int error = 0;
    if (TEMP_FAILURE_RETRY(read(failures.number(), &error, sizeof error)) > 0) {
        waitpid(id_, nullptr, 0);
        refuse(error);
    }
}

ChildProcess::~ChildProcess() {
    if (!is_independent_) {
        kill();
    }
}

void ChildProcess::send(int signal) const {
    if (has_group_ || !ending_) { // A group keeps its id while it has members, but a child's id may be reused.
        ::kill(has_group_ ? -id_ : id_, signal);
    }
}

const std::optional<ExitStatus>& ChildProcess::ending() {
    int status = 0;
    rusage usage{};
    if (!ending_ && wait4(id_, &status, WNOHANG, &usage) != 0) {
        ending_ = ExitStatus{WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                             duration_of(usage.ru_utime) + duration_of(usage.ru_stime)};
    }
    return ending_;
}

void ChildProcess::kill() {
    send(SIGKILL);
    const std::uint64_t deadline = steady_ns_after(std::chrono::seconds{5});
    while (!ending() && steady_ns() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
}

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434 // The number is the same on every processor.
#endif

ProcessWatch::ProcessWatch(int id) : id_(id), handle_(static_cast<int>(syscall(SYS_pidfd_open, id, 0))) {}

bool ProcessWatch::has_ended() const {
    return handle_ ? is_readable(handle_.number()) : !live_process(id_);
}

} // namespace clgauge::detail
