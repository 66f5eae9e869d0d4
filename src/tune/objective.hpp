// Turns the result of a trial into the one number that a search goes by.
#pragma once

#include "opencl/live.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

/// Holds a trial, and all that its value depends on apart from its point.
struct Evaluation {
    Trial trial;
    std::string objective = {};
    std::string unit = {};
    std::string device = {};
    std::string driver = {};
    std::optional<KernelHash> kernels = {};
    std::string host_code = {}; ///< This is a hash of the program, with a tuned command's words and script.
    std::vector<std::string> code_files = {}; ///< These are the user's libraries and scripts that the trial ran.
    std::string flags = {};                   ///< These are the flags that change what the objective measures.
    std::string unmasked_code = {}; ///< A log may hold this hash, of a command with its secrets. It is never written.
    std::optional<Rejection> rejection = {}; ///< This is the first one that a tuned command has ignored.
};

class Objective {
public:
    /// Takes `kernel`, `wall`, `energy` or a key. If it is empty, the first correct trial chooses `kernel` or `wall`.
    explicit Objective(const std::string& asked);

    /// Returns whether the value may come from an instrument's own pass. That of power takes a second.
    bool needs_own_passes() const;

    /// Throws `Error` if no point could give a value, as for a key that is misspelt.
    Evaluation judge(const TestResult& result);

private:
    std::string key() const;
    std::optional<std::string> flaw_in(const TestResult& result) const;

    std::string name_;
    bool has_had_value_ = false;
    bool is_of_commands_ = false; ///< The value is a time of commands. This is known from the first value on.
};

inline Invalidity invalidity_of(const Rejection& rejection) {
    return rejection.blames_work_group_size ? Invalidity::constraints : Invalidity::runtime;
}

/// Returns an empty name if the test used no device.
std::string device_name_of(const TestResult& result);

} // namespace clgauge::detail
