// The suite's cases: their problem sizes, tunables and tolerances.
#pragma once

#include "image.hpp"

#include <string>

struct Options {
    Colour picture; ///< empty for a generated one
    std::string summary_file;
    bool uses_opencv = true;
};

/// `options` must outlive the run.
void register_cases(const Options& options);
