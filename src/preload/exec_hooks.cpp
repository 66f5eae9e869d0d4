// Stands in for the functions that start a program, so that `clgauge run` follows it or names it, and for _exit.
//
// All but `system` and `popen` may be called after vfork. They use only the stack, and change nothing of the parent's.
#include "os/libraries.hpp"
#include "preload/child_environment.hpp"
#include "preload/tool_link.hpp"
#include "session/run/executable.hpp"

#include <alloca.h>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <spawn.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

using Strings = char* const*;

template <typename Function>
Function* next_function(const char* name) {
    return reinterpret_cast<Function*>(next_symbol(name));
}

/// Holds the C library's functions, or those of a wrapper behind us.
struct NextFunctions {
    using Exec = int(const char*, Strings, Strings);
    using Spawn = int(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*, Strings,
                      Strings);

    Exec* execve = next_function<Exec>("execve");
    Exec* execvpe = next_function<Exec>("execvpe");
    int (*fexecve)(int, Strings, Strings) = next_function<int(int, Strings, Strings)>("fexecve");
    Spawn* posix_spawn = next_function<Spawn>("posix_spawn");
    Spawn* posix_spawnp = next_function<Spawn>("posix_spawnp");
    int (*system)(const char*) = next_function<int(const char*)>("system");
    FILE* (*popen)(const char*, const char*) = next_function<FILE*(const char*, const char*)>("popen");
    void (*exit)(int) = next_function<void(int)>("_exit");
};

const NextFunctions& next() {
    static const NextFunctions functions;
    return functions;
}

/// Looks the functions up early, since that takes the loader's lock, which a child of vfork must not do.
[[gnu::constructor]] void find_next_functions() {
    next();
}

/// Calls `start` with the environment that the program should get. `start` returns 0 if the program has started, and
/// an exec that succeeds does not return at all.
template <typename Start>
int start_followed(const Executable& program, Strings given, Start start) {
    const ToolLink& tool = ToolLink::instance();
    Roster* const roster = tool.roster();
    const int error = errno;
    if (roster == nullptr) {
        return start(given);
    }
    const ChildEnvironment environment{given, roster->library, tool.address()};
    std::optional<Obstacle> obstacle = program.obstacle();
    // Our library would not load into a foreign program, and its loader would say so.
    const bool is_left_alone = obstacle == Obstacle::is_foreign || environment.is_of_other_run();
    if (environment.is_of_other_run()) {
        obstacle = Obstacle::other_run;
    } else if (!obstacle && !(environment.has_library() && tool.can_be_passed_on())) {
        obstacle = Obstacle::out_of_reach;
    }
    std::atomic<std::uint32_t>* const count = obstacle && program.exists() && !program.is_system_helper()
                                                  ? &roster->unfollowed.add(program.name(), *obstacle)
                                                  : nullptr;
    void* const room = !is_left_alone && environment.needs_repair() ? alloca(environment.room()) : nullptr;
    errno = error;
    const int result = start(room != nullptr ? environment.repair(room) : given);
    if (count != nullptr && result != 0) {
        --*count;
    }
    return result;
}

std::string shell_word(std::string_view text) {
    std::string word = "'";
    for (const char letter : text) {
        word += letter == '\'' ? std::string_view{"'\\''"} : std::string_view{&letter, 1};
    }
    return word + "'";
}

/// The C library gives its shell `environ`, which other threads may be reading. So if that lacks our variables, the
/// shell sets them and starts again.
std::string followed_command(const char* command) {
    std::string followed;
    start_followed(Executable::at("/bin/sh"), environ, [&](Strings environment) {
        if (environment == environ) {
            followed = command;
            return 0;
        }
        followed = "unset LD_PRELOAD; export";
        for (std::size_t i = 0; i < ChildEnvironment::own_entries && environment[i] != nullptr; ++i) {
            followed += " " + shell_word(environment[i]);
        }
        followed += "; exec /bin/sh -c -- " + shell_word(command) + " sh";
        return 0;
    });
    return followed;
}

/// Gathers the arguments of execl and its kin for `exec`. After them, `rest` is left at execle's environment.
template <typename Exec>
int with_arguments(const char* first, std::va_list& rest, Exec exec) {
    std::va_list counted;
    va_copy(counted, rest);
    std::size_t count = 1;
    for (const char* word = first; word != nullptr; word = va_arg(counted, const char*)) {
        ++count;
    }
    va_end(counted);
    char** const arguments = static_cast<char**>(alloca(count * sizeof(char*)));
    arguments[0] = const_cast<char*>(first);
    for (std::size_t i = 1; i < count; ++i) {
        arguments[i] = va_arg(rest, char*);
    }
    return exec(arguments);
}

} // namespace
} // namespace clgauge::detail

using namespace clgauge::detail;

extern "C" {

int execve(const char* path, Strings arguments, Strings given) noexcept {
    return start_followed(Executable::at(path), given,
                          [&](Strings environment) { return next().execve(path, arguments, environment); });
}

int execvpe(const char* name, Strings arguments, Strings given) noexcept {
    return start_followed(Executable::in_path(name), given,
                          [&](Strings environment) { return next().execvpe(name, arguments, environment); });
}

int fexecve(int file, Strings arguments, Strings given) noexcept {
    return start_followed(Executable::under(file, ""), given,
                          [&](Strings environment) { return next().fexecve(file, arguments, environment); });
}

/// Before version 2.34, glibc has no function for this system call.
int execveat(int folder, const char* path, Strings arguments, Strings given, int flags) noexcept {
    return start_followed(Executable::under(folder, path), given, [&](Strings environment) {
        return static_cast<int>(syscall(SYS_execveat, folder, path, arguments, environment, flags));
    });
}

int execv(const char* path, Strings arguments) noexcept {
    return execve(path, arguments, environ);
}

int execvp(const char* name, Strings arguments) noexcept {
    return execvpe(name, arguments, environ);
}

int execl(const char* path, const char* first, ...) noexcept {
    std::va_list rest;
    va_start(rest, first);
    const int result = with_arguments(first, rest, [&](Strings arguments) { return execv(path, arguments); });
    va_end(rest);
    return result;
}

int execlp(const char* name, const char* first, ...) noexcept {
    std::va_list rest;
    va_start(rest, first);
    const int result = with_arguments(first, rest, [&](Strings arguments) { return execvp(name, arguments); });
    va_end(rest);
    return result;
}

int execle(const char* path, const char* first, ...) noexcept {
    std::va_list rest;
    va_start(rest, first);
    const int result =
        with_arguments(first, rest, [&](Strings arguments) { return execve(path, arguments, va_arg(rest, Strings)); });
    va_end(rest);
    return result;
}

int posix_spawn(pid_t* process, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, Strings arguments, Strings given) {
    return start_followed(Executable::at(path), given, [&](Strings environment) {
        return next().posix_spawn(process, path, actions, attributes, arguments, environment);
    });
}

int posix_spawnp(pid_t* process, const char* name, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, Strings arguments, Strings given) {
    return start_followed(Executable::in_path(name), given, [&](Strings environment) {
        return next().posix_spawnp(process, name, actions, attributes, arguments, environment);
    });
}

int system(const char* command) {
    return next().system(command != nullptr ? followed_command(command).c_str() : nullptr);
}

FILE* popen(const char* command, const char* mode) {
    return next().popen(followed_command(command).c_str(), mode);
}

void _exit(int code) {
    ToolLink::instance().stamp_exit();
    next().exit(code);
    __builtin_unreachable();
}

void _Exit(int code) noexcept {
    _exit(code);
}

} // extern "C"
