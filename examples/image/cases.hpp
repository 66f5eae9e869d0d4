// Registers the suite's cases.
#pragma once

#include "image.hpp"

#include <string>

struct Options {
    Colour picture; ///< If it is empty, a picture is generated.
    std::string summary_file;
    bool uses_opencv = true;
};

/// `options` must outlive the run.
void register_cases(const Options& options);
