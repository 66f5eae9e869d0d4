// Sends a comparison to the console and to every file that the flags name.
#pragma once

#include "compare/comparison.hpp"
#include "report/reporter.hpp"

namespace clgauge::detail {

class ComparisonReporter {
public:
    /// Checks every path, and writes nothing yet. Throws `Error`.
    explicit ComparisonReporter(const WriteOptions& options);

    /// Returns the exit code that the comparison calls for. Throws `Error`.
    int write(const Comparison& comparison);

private:
    std::optional<Format> log_;
    std::list<FormatFile> files_;
};

} // namespace clgauge::detail
