// The file of winners, by case, device and problem size.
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

/// Puts the winner of `result`'s search in, and keeps all else, also what other processes store meanwhile.
void store_preset(const std::string& path, const std::string& name, const TestResult& result);

} // namespace clgauge::detail
