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
    std::string objective;
    std::optional<double> value;
};

/// A command's other arguments stand for its problem size.
Parameters sizes_of_command(const std::vector<std::string>& command);

/// Returns nothing if there is no such file, or no such preset in it.
std::optional<Preset> stored_preset(const std::string& path, const std::string& name, const std::string& device,
                                    const Parameters& sizes);

/// Stores the winner of `result`'s search, unless that has a `kept_preset`. All other presets stay, even those that
/// other processes add meanwhile.
void store_preset(const std::string& path, const std::string& name, const TestResult& result);

} // namespace clgauge::detail
