// Writes to stdout and stderr, with a line of progress on a terminal.
#pragma once

#include "os/descriptor.hpp"

#include <string>

namespace clgauge::detail {

enum class Stream { out = 1, error = 2 };

/// Returns false if the stream is broken or full. A closed stderr, as a daemon has, is no failure.
bool print(Stream stream, const std::string& text);
void print_error(const std::string& message);
void print_warning(const std::string& message);
bool takes_colour(Stream stream);

/// From now on `print` leaves the program's buffered output alone. A thread that is ending the program may hold its
/// lock, and a signal would not have flushed it.
void stop_flushing_stdout();

/// While this object lives, this thread prints nothing on stderr.
class SilencedStderr {
public:
    SilencedStderr();
    ~SilencedStderr();
    SilencedStderr(const SilencedStderr&) = delete;
    SilencedStderr& operator=(const SilencedStderr&) = delete;
};

/// While this object lives, what the process prints goes to stderr, which keeps stdout for data.
class DivertedStdout {
public:
    DivertedStdout();
    ~DivertedStdout();
    DivertedStdout(const DivertedStdout&) = delete;
    DivertedStdout& operator=(const DivertedStdout&) = delete;

private:
    Descriptor original_;
};

/// Replaces the line of progress, which the next print erases. Does nothing unless stderr is a terminal.
void show_progress(const std::string& text);

} // namespace clgauge::detail
