// Decides which files get a result that was measured from Python, and writes them.
#pragma once

#include "options/flags.hpp"
#include "results/unique_names.hpp"

#include <mutex>

namespace clgauge::detail {

/// Reads a call's keywords, which have been spelled as flags. The outputs that variables name are not among the
/// options, since they gather all the results of a process. Throws `Error`.
Options options_of_call(ProgramKind kind, const std::vector<std::string>& flags);

/// Gathers results in the files that the options name. Any thread may use it.
class ResultFiles {
public:
    /// Checks each path. Throws `Error`.
    explicit ResultFiles(Options options);

    /// Returns those that the CLGAUGE_* variables name, or `clgauge ab`. Throws `Error`.
    static ResultFiles& of_process();

    /// A name that is taken gets a number. The files say that they are incomplete until `finish`.
    void add(TestResult result);
    /// More may be added afterwards. Throws `Error` if a file could not be written.
    void finish(bool complete);

private:
    Options options_;
    std::mutex mutex_;
    Reporter reporter_;
    UniqueNames names_;
};

/// Returns a file's text with this one result.
std::string document_of(const TestResult& result, const Options& options);
std::string document_of(const Results& results);

} // namespace clgauge::detail
