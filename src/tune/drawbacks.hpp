// Finds the costs that a median of the objective hides: slow calls that recur, and time on the host.
#pragma once

#include "results/search_record.hpp"

#include <optional>
#include <string>

namespace clgauge::detail {

/// Returns whether slow samples raise the mean well over the median. A hiccup or two do not count.
bool has_recurring_stalls(const std::vector<double>& samples);

/// Holds correct trials of two points that took turns.
struct RivalTrials {
    std::vector<Trial> baseline;
    std::vector<Trial> challenger;
    std::string baseline_name; ///< This is "the default" or "the preset".
    std::string unit;
};

// Each of these returns why the challenger must not win, if the trials show it.

std::optional<std::string> worse_mean_in(const RivalTrials& trials);
std::optional<std::string> worse_wall_time_in(const RivalTrials& trials);
/// Asks only of a challenger that has won most pairs, whether the few that it lost cost far more.
std::optional<std::string> costly_losses_in(const RivalTrials& trials);

} // namespace clgauge::detail
