// Explains a crash in code that the user would not expect to be running.
#pragma once

#include <string>

namespace clgauge::detail {

/// While it lives, a crash prints the text on stderr and then takes its usual course. Only one may exist.
class CrashNote {
public:
    explicit CrashNote(std::string text);
    ~CrashNote();
    CrashNote(const CrashNote&) = delete;
    CrashNote& operator=(const CrashNote&) = delete;

private:
    std::string text_;
};

} // namespace clgauge::detail
