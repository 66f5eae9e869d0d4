// Takes the steps that its arguments name, as a service might. With NO_SESSION set, it makes no Session.
#include "plain_opencl.h"

#include <clgauge/region.hpp>
#include <clgauge/session.hpp>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

using namespace std::chrono_literals;

const bool has_session = std::getenv("NO_SESSION") == nullptr;
std::optional<clgauge::Session> global_session;
clgauge::Session* leaked_session = nullptr;
struct sigaction saved_action {};
std::atomic<bool> was_handled{false};
std::array<int, 2> readiness{-1, -1};
std::vector<int> own_files;

void say(const char* word) {
    if (write(STDOUT_FILENO, word, std::strlen(word)) < 0 || write(STDOUT_FILENO, "\n", 1) < 0) {
        _exit(98);
    }
}

/// Launches a kernel of 1,000 ns in a region, and waits for it unless it is told not to.
void work(long launches, bool waits = true) {
    const Device device = open_device();
    const char* source = "kernel void k_1000() {}";
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, nullptr, nullptr);
    check(clBuildProgram(program, 1, &device.id, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "k_1000", nullptr);
    for (long i = 0; i != launches; ++i) {
        const clgauge::Region region{"step"};
        check(clEnqueueTask(device.queue, kernel, 0, nullptr, nullptr));
        check(waits ? clFinish(device.queue) : CL_SUCCESS);
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(device.queue);
    clReleaseContext(device.context);
}

void regions(long count) {
    for (long i = 0; i != count; ++i) {
        const clgauge::Region region{"step"};
    }
}

void handle(void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    sigaction(SIGTERM, &action, &saved_action);
}

/// Calls the old handler, as ROS 2 does.
void chain(int signal) {
    if (saved_action.sa_handler != SIG_DFL && saved_action.sa_handler != SIG_IGN) {
        saved_action.sa_sigaction(signal, nullptr, nullptr);
    }
    was_handled = true;
}

void die_after_all(int signal) {
    say("handled");
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(raise(signal));
}

void await_end_of(pid_t parent) {
    while (getppid() == parent) {
        std::this_thread::sleep_for(1ms);
    }
}

sigset_t only_sigterm() {
    sigset_t set{};
    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    return set;
}

void take_numbers(const std::function<int()>& open_one) {
    for (int number = 3; number < 256; ++number) {
        close(number);
    }
    own_files.resize(16);
    for (int& number : own_files) {
        number = open_one();
    }
}

/// Each of the program's descriptors must still be open, and hold nothing but what the program put there.
void check_own_files() {
    for (const int number : own_files) {
        if (eventfd_t count = 0; fcntl(number, F_GETFD) < 0 ||
                                 (eventfd_read(number, &count) == 0 ? count != 7 : lseek(number, 0, SEEK_END) != 0)) {
            _exit(97);
        }
    }
    say("intact");
}

} // namespace

int main(int argc, char** argv) {
    std::optional<clgauge::Session> local_session;
    const sigset_t sigterm = only_sigterm();
    int n = 0; // It is the number after a step's colon.
    const std::map<std::string, std::function<void()>> steps{
        {"local", [&] { has_session ? static_cast<void>(local_session.emplace()) : void(); }},
        {"global", [] { has_session ? static_cast<void>(global_session.emplace()) : void(); }},
        {"leaked", [] { leaked_session = has_session ? new clgauge::Session : nullptr; }},
        {"static",
         [] {
             if (has_session) {
                 static const clgauge::Session session;
             }
         }},
        {"finish", [&] { local_session ? static_cast<void>(local_session->finish()) : void(); }},

        {"work", [&] { work(n); }},
        {"enqueue", [&] { work(n, false); }},
        {"regions", [&] { regions(n); }},
        {"busy_thread",
         [] {
             std::thread{regions, -1}.detach();
         }},
        {"launching_thread", [] { std::thread{[] { work(-1); }}.detach(); }},
        {"allocate",
         [] {
             for (;;) {
                 const std::vector<char> block(5000);
             }
         }},
        {"buffer", [] { static_cast<void>(std::fputs("buffered\n", stdout)); }},
        {"ready", [] { say("ready"); }},
        {"sleep", [&] { say(usleep(static_cast<useconds_t>(n) * 1000) == 0 ? "slept" : "interrupted"); }},

        {"exit", [&] { std::exit(n); }},
        {"quick_exit", [&] { std::quick_exit(n); }},
        {"_exit", [&] { _exit(n); }},
        {"exit_in_thread", [&] { std::thread{[&] { std::exit(n); }}.join(); }},
        {"kill", [&] { kill(getpid(), n); }},
        {"kill_in_thread", [&] { std::thread{[&] { kill(getpid(), n), std::exit(0); }}.join(); }},

        {"exit_on_signal", [] { handle([](int) { std::exit(5); }); }},
        {"chain", [] { handle(chain); }},
        {"reraise", [] { handle(die_after_all); }},
        {"restore", [] { sigaction(SIGTERM, &saved_action, nullptr); }},
        {"ignore", [] { handle(SIG_IGN); }},
        {"reset", [] { say(std::signal(SIGTERM, SIG_DFL) == SIG_DFL ? "default" : "not default"); }},
        {"block", [&] { pthread_sigmask(SIG_BLOCK, &sigterm, nullptr); }},
        {"sigwait", [&] { say(sigwait(&sigterm, &n) == 0 ? "taken" : "failed"); }},
        {"await_handler",
         [] {
             while (!was_handled) {
                 std::this_thread::sleep_for(1ms);
             }
         }},
        {"hold_stdout", [] { flockfile(stdout); }},
        {"show_signals", [] { execlp("grep", "grep", "^Sig[BI]", "/proc/self/status", nullptr); }},

        {"daemon", [] { check(daemon(0, 0)); }},
        {"fork_exit", [] { fork() != 0 ? std::exit(0) : void(); }},
        {"fork__exit", [] { fork() != 0 ? _exit(0) : void(); }},
        {"fork_until_ready",
         [&] {
             check(pipe(readiness.data()));
             if (char byte = 0; fork() != 0) {
                 std::exit(read(readiness[0], &byte, 1) == 1 ? 0 : 96);
             }
         }},
        {"tell_parent", [] { check(write(readiness[1], "x", 1) == 1 ? 0 : -1); }},
        {"await_parent", [first = getpid()] { await_end_of(first); }},
        {"detach", [] { check(setsid() > 0 ? chdir("/") : -1); }},
        {"close_all",
         [] {
             for (int number = 0; number < 256; ++number) {
                 close(number);
             }
         }},
        {"worker",
         [&] {
             if (fork() == 0) {
                 work(n);
                 std::exit(0);
             }
             wait(nullptr);
         }},
        {"late_worker",
         [&] {
             if (const pid_t parent = getpid(); fork() == 0) {
                 await_end_of(parent);
                 work(n);
                 std::exit(0);
             }
         }},
        {"killed_worker",
         [] {
             if (fork() == 0) {
                 static_cast<void>(raise(SIGTERM));
                 _exit(0);
             }
             int status = 0;
             wait(&status);
             say(WIFSIGNALED(status) ? "worker killed" : "worker exited");
         }},

        {"take_files", [] { take_numbers([] { return open("own.txt", O_RDWR | O_CREAT, 0600); }); }},
        {"take_standard_numbers",
         [path = std::filesystem::absolute("own.txt")] {
             while (open(path.c_str(), O_RDWR | O_CREAT, 0600) < STDERR_FILENO) {
             }
         }},
        {"take_eventfds", [] { take_numbers([] { return eventfd(7, EFD_NONBLOCK); }); }},
        {"check_files", check_own_files},
    };
    for (const std::string& word : std::vector<std::string>{argv + 1, argv + argc}) {
        const std::size_t colon = word.find(':');
        n = colon != std::string::npos ? std::stoi(word.substr(colon + 1)) : 0;
        if (word.substr(0, colon) == "return") {
            return n;
        }
        steps.at(word.substr(0, colon))();
    }
}
