// Reads /proc and the environment. The preloaded library links this file too.
#include "os/this_process.hpp"

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <sys/syscall.h>
#include <unistd.h>

namespace clgauge::detail {

std::vector<std::string> read_proc_file(const std::string& name) {
    // This uses stdio, since iostreams would set up a second C++ locale in each program that we are preloaded into.
    std::vector<std::string> words;
    if (std::FILE* const file = std::fopen(("/proc/" + name).c_str(), "re")) {
        char* word = nullptr;
        std::size_t room = 0;
        while (getdelim(&word, &room, '\0', file) > 0) {
            words.emplace_back(word);
        }
        std::free(word);
        static_cast<void>(std::fclose(file));
    }
    return words;
}

std::string own_executable() {
    std::array<char, PATH_MAX> path{};
    const ssize_t size = readlink("/proc/self/exe", path.data(), path.size());
    return {path.data(), size > 0 ? static_cast<std::size_t>(size) : 0};
}

int own_thread_id() {
    return static_cast<int>(syscall(SYS_gettid)); // glibc has gettid only from version 2.30.
}

std::optional<std::string> environment_variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? std::optional<std::string>{value} : std::nullopt;
}

} // namespace clgauge::detail
