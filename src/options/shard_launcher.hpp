// Reads this process's rank from the environment variables of MPI or Slurm.
#pragma once

#include <cstdint>
#include <string>

namespace clgauge::detail {

struct LauncherRank {
    std::uint64_t index = 0; ///< It is unique even where there is doubt, so it can name a file.
    std::uint64_t count = 1;

    /// If an index below `count` may have no process or several, this says why and what to do. Otherwise it is empty.
    std::string doubt = {};

    /// This does not count the other jobs of an array, whose scripts name their own files.
    std::uint64_t within_job = 0;
};

/// The ranks run through all jobs of a Slurm array. Throws `Error` for a variable that should be a number and is not.
LauncherRank launcher_rank();

} // namespace clgauge::detail
