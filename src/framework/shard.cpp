#include "framework/shard.hpp"

#include "framework/flag_values.hpp"
#include "os/this_process.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr std::uint64_t most_shards = 1'000'000;

std::optional<std::uint64_t> number_in(const char* variable) {
    const std::string text = environment_variable(variable).value_or("");
    try {
        return text.empty() ? std::nullopt : std::optional{parse_count(text, 0, most_shards)};
    } catch (const Error& error) {
        throw Error{fmt::format("{}: {}", variable, error.what())};
    }
}

/// MPI's come first: ranks that mpirun starts inside a Slurm job all inherit one SLURM_PROCID.
std::optional<Shard> task_rank() {
    for (const auto& [rank, size] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                     {"PMI_RANK", "PMI_SIZE"},
                                     {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                     {"SLURM_PROCID", "SLURM_NTASKS"}}) {
        if (number_in(rank) && number_in(size)) {
            return Shard{*number_in(rank), *number_in(size), true};
        }
    }
    return std::nullopt;
}

std::optional<Shard> launcher_rank() {
    const std::optional<Shard> task = task_rank();
    const std::optional<std::uint64_t> job = number_in("SLURM_ARRAY_TASK_ID");
    const std::optional<std::uint64_t> jobs = number_in("SLURM_ARRAY_TASK_COUNT");
    if (!job || !jobs) {
        return task;
    }
    const std::uint64_t step = std::max<std::uint64_t>(number_in("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
    const std::uint64_t place = (*job - std::min(*job, number_in("SLURM_ARRAY_TASK_MIN").value_or(0))) / step;
    const Shard within = task.value_or(Shard{});
    return Shard{place * within.count + within.index, *jobs * within.count, true};
}

} // namespace

Shard parse_shard(const std::string& text) {
    std::optional<Shard> shard;
    if (lower_case(text) == "auto") {
        shard = launcher_rank();
        if (!shard) {
            throw Error{"'auto' finds no rank of MPI's or Slurm's. Start the program with mpirun or srun, or give I/N"};
        }
    } else if (const std::size_t slash = text.find('/'); slash != std::string::npos) {
        shard = {parse_count(text.substr(0, slash), 0, most_shards),
                 parse_count(text.substr(slash + 1), 1, most_shards)};
    } else {
        throw Error{fmt::format("'{}' is neither I/N, such as 0/4, nor auto", text)};
    }
    if (shard->index >= shard->count) {
        throw Error{fmt::format("there is no shard {} of {}: they count from 0", shard->index, shard->count)};
    }
    return *shard;
}

std::string expand_path(const std::string& path, const std::optional<Shard>& shard) {
    std::string expanded;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const std::string_view next = std::string_view{path}.substr(i, 2);
        expanded += next == "%r"   ? std::to_string((shard ? shard : launcher_rank()).value_or(Shard{}).index)
                    : next == "%p" ? std::to_string(getpid())
                                   : std::string(1, path[i]);
        i += next == "%r" || next == "%p" || next == "%%" ? 1U : 0U;
    }
    return expanded;
}

} // namespace clgauge::detail
