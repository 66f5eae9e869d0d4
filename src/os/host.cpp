// Asks Linux about the machine, the date and the terminal.
#include "os/host.hpp"

#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <array>
#include <ctime>
#include <fmt/format.h>
#include <fstream>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <thread>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::string processor_name() {
    std::ifstream processors{"/proc/cpuinfo"};
    for (std::string line; std::getline(processors, line);) {
        if (const std::size_t colon = line.find(": "); starts_with(line, "model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    std::string board; // On Arm, cpuinfo has no model name.
    std::getline(std::ifstream{"/proc/device-tree/model"}, board, '\0');
    return board;
}

} // namespace

Host describe_host() {
    utsname system{};
    uname(&system);
    return {system.nodename, fmt::format("{} {}", system.sysname, system.release), system.machine, processor_name(),
            std::thread::hardware_concurrency()};
}

std::size_t host_cache_size() {
    return static_cast<std::size_t>(std::max({0L, sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE)}));
}

std::size_t host_memory_size() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::string current_date() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts))};
}

std::optional<std::size_t> terminal_width(int descriptor) {
    winsize size{};
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || environment_variable("TERM") == "dumb") {
        return std::nullopt;
    }
    return size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace clgauge::detail
