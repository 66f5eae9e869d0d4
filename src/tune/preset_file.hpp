// Reads and writes the presets, which are the winners of searches by case, device and problem size.
#pragma once

#include "results/results.hpp"

#include <clgauge/presets.hpp>

namespace clgauge::detail {

struct Preset {
    std::string name;
    std::string device;
    Parameters sizes;
    Parameters tuned;
};

/// Stores the winner of `result`'s search, and keeps all other presets, even those that other processes add meanwhile.
void store_preset(const std::string& path, const std::string& name, const TestResult& result);

} // namespace clgauge::detail
