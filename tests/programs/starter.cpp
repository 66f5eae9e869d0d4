// Starts `habits finish` through the named function, with an environment that holds only the test driver's folder.
//
//     starter FUNCTION path/to/habits
#include <array>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <functional>
#include <map>
#include <spawn.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-command-processor, bugprone-unsafe-functions): these functions are what is tested
int main(int /*argc*/, char** argv) {
    char* const path = argv[2];
    const std::string folder = std::string{path}.substr(0, std::string{path}.rfind('/'));
    const std::string command = "'" + std::string{path} + "' \"finish\" && test \"$0\" = sh";
    std::string driver = std::string{"OCL_ICD_VENDORS="} + std::getenv("OCL_ICD_VENDORS");
    std::string search_path = "PATH=" + folder;
    std::string habit = "finish";
    const std::array<char*, 3> arguments{path, habit.data(), nullptr};
    std::array<char*, 3> environment{driver.data(), search_path.data(), nullptr};
    environ = environment.data();

    char* const* const words = arguments.data();
    pid_t child = 0;
    const auto status_of_child = [&](int error) {
        int status = 1;
        return error != 0 || waitpid(child, &status, 0) != child ? 1 : status;
    };
    const auto after_vfork = [&] {
        const pid_t forked = vfork();
        if (forked == 0) {
            execve(path, words, environ);
            _exit(1);
        }
        child = forked;
        return status_of_child(0);
    };
    const std::map<std::string, std::function<int()>> ways {
        {"execl", [&] { return execl(path, path, "finish", nullptr); }},
            {"execle", [&] { return execle(path, path, "finish", nullptr, environ); }},
            {"execlp", [&] { return execlp("habits", path, "finish", nullptr); }},
            {"execv", [&] { return execv(path, words); }}, {"execve", [&] { return execve(path, words, environ); }},
            {"execvp", [&] { return execvp("habits", words); }},
            {"execvpe", [&] { return execvpe("habits", words, environ); }},
            {"fexecve", [&] { return fexecve(open(path, O_RDONLY), words, environ); }},
#if __GLIBC_PREREQ(2, 34)
            {"execveat", [&] { return execveat(open(folder.c_str(), O_RDONLY), "habits", words, environ, 0); }},
#endif
            {"posix_spawn",
             [&] { return status_of_child(posix_spawn(&child, path, nullptr, nullptr, words, environ)); }},
            {"posix_spawnp",
             [&] { return status_of_child(posix_spawnp(&child, "habits", nullptr, nullptr, words, environ)); }},
            {"vfork", after_vfork}, {"system", [&] { return std::system(command.c_str()); }},
            {"popen", [&] {
                 FILE* const pipe = popen(command.c_str(), "r");
                 return pipe != nullptr ? pclose(pipe) : 1;
             }},
    };
    const bool has_worked = ways.at(argv[1])() == 0;
    const bool environment_is_unchanged = environ == environment.data() && environment[0] == driver.data();
    environ = nullptr;
    return has_worked && environment_is_unchanged ? 0 : 1;
}
// NOLINTEND(bugprone-command-processor, bugprone-unsafe-functions)
