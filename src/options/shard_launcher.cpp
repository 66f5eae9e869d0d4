#include "options/shard_launcher.hpp"

#include "options/flag_values.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// Stands for a count that is not known, so that the jobs of an array still get indices of their own.
constexpr std::uint64_t more_than_any_job = 1'000'000;

std::optional<std::uint64_t> count_in_variable(const char* variable) {
    const std::string text = environment_variable(variable).value_or("");
    try {
        return text.empty() ? std::nullopt : std::optional{parse_count(text, 0, UINT32_MAX)};
    } catch (const Error& error) {
        throw Error{fmt::format("{}: {}", variable, error.what())};
    }
}

/// A batch script and salloc's shell are task 0 of SLURM_NTASKS too, although no other task runs beside them. They
/// have no step id, or one of the special ones, which Slurm writes as negative or from 0xfffffff0 on.
std::optional<LauncherRank> srun_task() {
    const std::optional<std::uint64_t> task = count_in_variable("SLURM_PROCID");
    const std::optional<std::uint64_t> in_step = count_in_variable("SLURM_STEP_NUM_TASKS");
    const std::optional<std::uint64_t> tasks = in_step ? in_step : count_in_variable("SLURM_NTASKS");
    if (!task || !tasks) {
        return std::nullopt;
    }
    const std::string step = environment_variable("SLURM_STEP_ID").value_or("");
    const bool is_in_a_step = !step.empty() ? parse_exactly<std::int32_t>(step) >= 0 : in_step || *task > 0;
    return is_in_a_step || *tasks == 1 ? std::optional{LauncherRank{*task, *tasks}} : std::nullopt;
}

/// MPI's variables come first, since ranks that mpirun starts inside a Slurm job inherit the task of their daemon.
std::optional<LauncherRank> rank_within_job() {
    for (const auto& [rank, size] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                     {"PMI_RANK", "PMI_SIZE"},
                                     {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"}}) {
        if (const auto index = count_in_variable(rank), count = count_in_variable(size); index && count) {
            return LauncherRank{*index, *count};
        }
    }
    // PMIx has no variable for the number of ranks. Slurm's number of tasks equals it only if srun is the launcher.
    std::optional<LauncherRank> task = srun_task();
    const bool may_be_sruns = starts_with(environment_variable("PMIX_NAMESPACE").value_or("slurm."), "slurm.");
    for (const char* const rank : {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK"}) {
        if (const auto index = count_in_variable(rank); index && !(may_be_sruns && task && task->index == *index)) {
            return LauncherRank{*index, more_than_any_job,
                                fmt::format("finds {0}={1}, but the launcher does not tell the number of ranks. Write "
                                            "--shard=${0}/N in a script that each rank runs",
                                            rank, *index)};
        }
    }
    return task;
}

/// Slurm tells the first and last index of an array, their number and one step, but not the list.
std::optional<LauncherRank> job_within_array() {
    const std::optional<std::uint64_t> job = count_in_variable("SLURM_ARRAY_TASK_ID");
    if (!job) {
        return std::nullopt;
    }
    const std::uint64_t jobs = count_in_variable("SLURM_ARRAY_TASK_COUNT").value_or(0);
    const std::uint64_t first = count_in_variable("SLURM_ARRAY_TASK_MIN").value_or(0);
    const std::uint64_t step = std::max<std::uint64_t>(count_in_variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
    const std::uint64_t last = first + (std::max<std::uint64_t>(jobs, 1) - 1) * step;
    if (jobs > 0 && count_in_variable("SLURM_ARRAY_TASK_MAX").value_or(last) == last && *job >= first && *job <= last &&
        (*job - first) % step == 0) {
        return LauncherRank{(*job - first) / step, jobs};
    }
    return LauncherRank{
        *job, more_than_any_job,
        fmt::format("cannot tell which of its array's jobs SLURM_ARRAY_TASK_ID={} is, since the indices "
                    "are not one range. Submit one, such as --array=0-7",
                    *job)};
}

} // namespace

LauncherRank launcher_rank() {
    const std::optional<LauncherRank> rank = rank_within_job();
    const std::optional<LauncherRank> job = job_within_array();
    if (!rank && !job) {
        const bool is_in_a_job = environment_variable("SLURM_PROCID") || environment_variable("SLURM_JOB_ID");
        return {0, 1,
                is_in_a_job
                    ? "finds no rank: this is a Slurm job, but srun did not start the program, so no other task "
                      "would run the rest of the suite. Start it with srun or mpirun"
                    : "finds no rank of MPI's or Slurm's. Start the program with mpirun or srun"};
    }
    LauncherRank inner = rank.value_or(LauncherRank{});
    if (inner.doubt.empty() && inner.count > 1 && environment_variable("SLURM_PTY_PORT") && isatty(STDIN_FILENO) != 0) {
        inner.doubt =
            "finds that this is the terminal of 'srun --pty', and what is typed there runs in one task alone. "
            "Start the program with an srun of its own";
    }
    const LauncherRank outer = job.value_or(LauncherRank{});
    return {outer.index * inner.count + inner.index, outer.count * inner.count,
            outer.doubt.empty() ? inner.doubt : outer.doubt, inner.index};
}

} // namespace clgauge::detail
