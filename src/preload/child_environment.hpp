// Puts what `clgauge run` needs back into the environment that a process gives to its child.
//
// Nothing here allocates or locks, so a child may use it between vfork and exec.
#pragma once

#include "session/run/roster.hpp"

namespace clgauge::detail {

class ChildEnvironment {
public:
    /// `repair` writes this many entries at the front, or one fewer if nothing is to be preloaded.
    static constexpr std::size_t own_entries = 3;

    /// `given` may be null. `address` is the value of `Roster::variable`.
    ChildEnvironment(char* const* given, const ToolFile& library, const char* address);

    /// Returns whether the child would find the library to preload.
    bool has_library() const { return !library_path_.empty(); }
    /// Returns whether the environment is that of another `clgauge run`, inside ours.
    bool is_of_other_run() const { return !given_address_.empty() && given_address_ != address_; }
    bool needs_repair() const;

    /// Returns the number of bytes that `repair` needs.
    std::size_t room() const;
    /// Builds the new environment in `room`, with our library preloaded before the program's own. If our library is out
    /// of reach it is taken out, or the loader would complain of it.
    char* const* repair(void* room) const;

private:
    bool is_ours(std::string_view library) const;

    char* const* given_;
    std::size_t count_ = 0;
    const ToolFile& library_;
    std::string_view library_path_;
    std::string_view address_;
    std::string_view given_address_;
    std::string_view given_preload_;
    std::string_view given_asan_options_;
};

} // namespace clgauge::detail
