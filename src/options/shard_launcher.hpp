// Which of the processes that MPI or Slurm started this one is, from their environment variables.
#pragma once

#include <cstdint>
#include <string>

namespace clgauge::detail {

struct LauncherRank {
    std::uint64_t index = 0; ///< differs between the processes even where there is doubt, so it can name a file
    std::uint64_t count = 1;

    /// Why it is not sure that each index below `count` has one process, and the way out. It is empty if that is sure.
    std::string doubt = {};
};

/// Counts the tasks of each job of an array. Throws `Error` for a variable that should hold a number and does not.
LauncherRank launcher_rank();

} // namespace clgauge::detail
