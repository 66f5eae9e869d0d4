// Numbers the programs of a whole run, so that a number means the same program in the next run.
#pragma once

#include "instruments/recording.hpp"

namespace clgauge::detail {

/// Lists the programs of all these processes, and gives the list to the activity of each.
std::shared_ptr<const ProgramList> number_programs(std::vector<Recording>& processes);

} // namespace clgauge::detail
