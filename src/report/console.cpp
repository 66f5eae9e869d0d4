#include "report/console.hpp"

#include "os/descriptor.hpp"
#include "os/secrets.hpp"
#include "os/this_process.hpp"
#include "report/grid.hpp"
#include "results/text.hpp"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <iostream>
#include <unistd.h>

namespace clgauge::detail {
namespace {

std::atomic<bool> progress_shown{false};
std::atomic<bool> flushes_stdout{true};
thread_local bool is_stderr_silenced = false;

constexpr const char* erase_line = "\r\x1b[K";

} // namespace

bool print(Stream stream, const std::string& text) {
    if (stream == Stream::error && is_stderr_silenced) {
        return true;
    }
    if (progress_shown.exchange(false)) {
        write_all(static_cast<int>(Stream::error), erase_line);
    }
    if (flushes_stdout) { // What the program printed earlier comes first.
        std::cout.flush();
        static_cast<void>(std::fflush(stdout));
    }
    return write_all(static_cast<int>(stream), text) || (stream == Stream::error && errno == EBADF);
}

void stop_flushing_stdout() {
    flushes_stdout = false;
}

void print_error(const std::string& message) {
    print(Stream::error,
          painted("error:", Tone::bad, takes_colour(Stream::error)) + " " + printable(masked_text(message)) + "\n");
}

void print_warning(const std::string& message) {
    print(Stream::error, painted("warning:", Tone::warning, takes_colour(Stream::error)) + " " +
                             printable(masked_text(message)) + "\n");
}

SilencedStderr::SilencedStderr() {
    is_stderr_silenced = true;
}

SilencedStderr::~SilencedStderr() {
    is_stderr_silenced = false;
}

DivertedStdout::DivertedStdout() : original_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    print(Stream::out, "");
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

DivertedStdout::~DivertedStdout() {
    print(Stream::out, "");
    dup2(original_.number(), STDOUT_FILENO);
}

bool takes_colour(Stream stream) {
    return terminal_width(static_cast<int>(stream)) && environment_variable("NO_COLOR").value_or("").empty();
}

void show_progress(const std::string& text) {
    if (const std::optional<std::size_t> width = terminal_width(static_cast<int>(Stream::error))) {
        const std::string line =
            painted(shortened(printable(text), *width - 1), Tone::faint, takes_colour(Stream::error));
        // The cursor goes back to the start, so that what a case prints does not trail behind the line.
        write_all(static_cast<int>(Stream::error), erase_line + line + "\r");
        progress_shown = true;
    }
}

} // namespace clgauge::detail
