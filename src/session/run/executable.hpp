// Tells from a program's file whether the dynamic loader will preload our library into it.
//
// Nothing here allocates or locks, so a child may use it between vfork and exec.
#pragma once

#include "session/run/roster.hpp"

namespace clgauge::detail {

class Executable {
public:
    /// For each of these three, the text must outlive the result.
    static Executable at(const char* path);
    /// Looks in PATH, as execvp does.
    static Executable in_path(const char* name);
    /// Resolves the path as execveat does. With an empty path, the descriptor is that of the program itself.
    static Executable under(int descriptor, const char* path);

    /// If this returns false, exec will fail.
    bool exists() const;
    const char* path() const { return given_ != nullptr ? given_ : joined_.data(); }
    std::string_view name() const;
    /// Returns whether it is a helper that the C library or a driver runs for itself, and that does no OpenCL work.
    bool is_system_helper() const;
    /// For a script, this returns the obstacle of its interpreter.
    std::optional<Obstacle> obstacle() const;

private:
    void set_path(std::initializer_list<std::string_view> parts);

    const char* given_ = nullptr;
    std::array<char, 1024> joined_{}; ///< It is shorter than PATH_MAX, as a crash handler calls exec on a small stack.
};

} // namespace clgauge::detail
