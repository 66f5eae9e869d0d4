#include "cli/advise/experiments.hpp"

#include "diagnose/advice/advice.hpp"
#include "os/xxhash.hpp"
#include "results/text.hpp"
#include "stats/rank_tests.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr const char* what_one_run_lacks =
    "savings are only estimated, and transfers were not checked for repeated bytes";

const char* purpose_of(Experiment experiment) {
    return experiment == Experiment::inspection      ? "to hash its transfers"
           : experiment == Experiment::buffer_pool   ? "with a pool of buffers"
           : experiment == Experiment::program_cache ? "with a cache of programs"
                                                     : "as it is";
}

/// Returns why a pool or a cache might change what the process does, or null.
const char* hazard_of(Experiment what_if, const Activity& activity) {
    if (activity.lacks_commands() || activity.unknown_commands.count != 0 || activity.blind_spots != 0 ||
        activity.calls[index_of(Function::clEnqueueCommandBufferKHR)].count != 0) {
        return "it has commands that clgauge cannot follow";
    }
    const auto& programs = activity.builds.programs;
    const bool has_failed_build =
        std::any_of(programs.begin(), programs.end(), [](const auto& each) { return each.second.failed.count != 0; });
    return what_if == Experiment::program_cache && has_failed_build ? "some of its builds fail" : nullptr;
}

/// Returns the process of a later run that stands for this one, or null. Processes of one name are taken in order.
const Recording* counterpart_of(const AdvisedProcess& process, const std::vector<AdvisedProcess>& all,
                                const RerunResult& later) {
    const std::string& name = process.first_run->name;
    auto namesakes =
        std::count_if(all.data(), &process, [&](const AdvisedProcess& each) { return each.first_run->name == name; });
    for (const Recording& recording : later.processes) {
        if (recording.name == name && recording.activity != nullptr && recording.activity->progress != nullptr &&
            recording.activity->progress->calls != 0 && namesakes-- == 0) {
            return &recording;
        }
    }
    return nullptr;
}

} // namespace

std::optional<std::string> Experiments::reason_for_one_run() const {
    return most_runs_ == 1                                   ? "--runs=1"
           : options_.duration || options_.skip.count() != 0 ? "--skip and --duration cut out another part of each run"
           : !first_.ending                                  ? "it is still running"
           : first_.overstayed                               ? "it ran past the --timeout"
           : signals_.was_told_to_end()                      ? "it was told to end"
           : !first_.ending->is_clean()                      ? "it failed"
           : !first_.survivors.empty()                       ? "some of its processes are still running"
           : input_.was_used_up() ? "it read its input from a pipe, which cannot be read again. Redirect it from a "
                                    "file: clgauge advise -- program < input"
                                  : std::optional<std::string>{};
}

void Experiments::plan(const std::vector<AdvisedProcess>& processes) {
    std::set<Experiment> wanted;
    std::uint64_t most_calls = 0;
    settings_.has_one_queue = true;
    for (const AdvisedProcess& process : processes) {
        wanted.merge(experiments_for(process.runs));
        const std::map<std::uint32_t, bool>& queues = process.runs.steps->is_in_order;
        settings_.has_one_queue =
            settings_.has_one_queue && (queues.empty() || (queues.size() == 1 && queues.begin()->second));
        most_calls = std::max(most_calls, process.runs.calls);
    }
    settings_.progress_stride = most_calls / 1536 + 1;
    const Nanoseconds first_time{first_.now - first_.start};
    settings_.inspection_limit = std::max<Nanoseconds>(first_time, std::chrono::seconds{1});
    settings_.timeout = options_.timeout.value_or(10 * first_time + std::chrono::seconds{10});
    wants_inspection_ = wanted.erase(Experiment::inspection) != 0;
    if (wants_inspection_ && !Xxh3::is_available()) {
        wants_inspection_ = false;
        notes_.emplace_back("transfers were not checked for repeated bytes, which needs libxxhash 0.8 or later. On "
                            "Debian or Ubuntu: apt install libxxhash0");
    }
    for (const Experiment what_if : wanted) {
        const char* hazard = nullptr;
        for (const AdvisedProcess& process : processes) {
            hazard = hazard != nullptr ? hazard : hazard_of(what_if, *process.first_run->activity);
        }
        if (hazard != nullptr) {
            notes_.push_back(fmt::format("the program was not run {}, since {}, so that saving is estimated",
                                         purpose_of(what_if), hazard));
        } else {
            what_ifs_.push_back(what_if);
        }
    }
}

/// Unless --runs is given, the runs that only narrow a margin must fit into ten times the program's own time.
bool Experiments::affords(std::size_t runs, bool is_essential) const {
    const double then = static_cast<double>(steady_ns() - first_.start) + static_cast<double>(runs) * program_ns_;
    return interruption_ == 0 && runs_ + runs <= most_runs_ &&
           (is_essential || options_.runs || then <= 8.5 * program_ns_);
}

std::optional<std::string> Experiments::difference_in(const RerunResult& result,
                                                      const std::vector<AdvisedProcess>& processes) const {
    if (!result.outcome.ending) {
        return fmt::format("was still running after {}", amount_text(static_cast<double>(settings_.timeout.count())));
    }
    if (!result.outcome.ending->is_clean()) {
        return result.outcome.describe_ending();
    }
    for (const AdvisedProcess& process : processes) {
        const Recording* const later = counterpart_of(process, processes, result);
        const std::uint64_t before = process.first_run->activity->progress->commands;
        const std::uint64_t now = later != nullptr ? later->activity->progress->commands : 0;
        if (later == nullptr || 20 * (std::max(before, now) - std::min(before, now)) > before) {
            return fmt::format("enqueued {}, where the first enqueued {}", counted(now, "command"), count_text(before));
        }
    }
    return std::nullopt;
}

bool Experiments::run(Experiment experiment, std::vector<AdvisedProcess>& processes) {
    ++runs_;
    if (options_.write.log_level >= LogLevel::info) {
        print(Stream::error,
              fmt::format("clgauge: run {} of at most {}, {}\n", runs_, most_runs_, purpose_of(experiment)));
    }
    const RerunResult result = rerun(options_, experiment, settings_, input_, signals_);
    if ((interruption_ = result.interruption) != 0) {
        notes_.push_back(fmt::format("run {} was interrupted, so the advice rests on the runs before it", runs_));
        return false;
    }
    if (const std::optional<std::string> difference = difference_in(result, processes)) {
        const bool is_what_if = experiment == Experiment::buffer_pool || experiment == Experiment::program_cache;
        notes_.push_back(is_what_if ? fmt::format("run {}, {}, {}. So that saving is estimated. The program may count "
                                                  "on what OpenCL does not promise, such as zeros in a new buffer.",
                                                  runs_, purpose_of(experiment), *difference)
                                    : fmt::format("the program does not behave the same twice: run {} {}. So the "
                                                  "advice rests on the runs before it.{}",
                                                  runs_, *difference,
                                                  input_.is_terminal()
                                                      ? " If it reads what is typed, redirect its input from a file."
                                                      : ""));
        return false;
    }
    for (AdvisedProcess& process : processes) {
        const Recording& later = *counterpart_of(process, processes, result);
        if (experiment == Experiment::inspection) {
            process.runs.inspected = later.steps;
        } else {
            process.runs.progress[experiment].push_back(*later.activity->progress);
        }
        if (experiment == Experiment::plain) {
            process.plain_walls.push_back(static_cast<double>(later.end - later.start));
            process.runs.wall_ns = median_of(process.plain_walls);
            program_ns_ = static_cast<double>(result.wall_ns);
        }
    }
    return true;
}

/// Each round ends with a plain run, so that the files which the program leaves are its own work.
void Experiments::compare_what_ifs(std::vector<AdvisedProcess>& processes) {
    if (!affords(2 * (what_ifs_.size() + 1), true)) {
        notes_.push_back(fmt::format("savings are only estimated, since measuring them takes --runs={}",
                                     runs_ + 2 * (what_ifs_.size() + 1)));
        return;
    }
    for (std::size_t round = 0; !what_ifs_.empty() && affords(what_ifs_.size() + 1, round < 2); ++round) {
        for (const Experiment what_if : std::exchange(what_ifs_, {})) {
            const auto was_served = [&](const AdvisedProcess& process) {
                return process.runs.progress.at(what_if).back().served != 0;
            };
            if (interruption_ == 0 && run(what_if, processes) &&
                std::any_of(processes.begin(), processes.end(), was_served)) {
                what_ifs_.push_back(what_if);
            }
        }
        if (interruption_ != 0 || !run(Experiment::plain, processes)) {
            return;
        }
    }
}

void Experiments::carry_out(std::vector<AdvisedProcess>& processes) {
    if (processes.empty()) {
        return;
    }
    if (const std::optional<std::string> reason = reason_for_one_run()) {
        notes_.push_back(fmt::format("{}, as the program ran only once: {}", what_one_run_lacks, *reason));
        return;
    }
    plan(processes);
    if (wants_inspection_) {
        if (!run(Experiment::inspection, processes)) {
            notes_.emplace_back(what_one_run_lacks);
            return;
        }
        std::uint64_t uninspected = 0;
        for (const AdvisedProcess& process : processes) {
            for (const auto& [key, tally] :
                 process.runs.inspected != nullptr ? process.runs.inspected->transfers : decltype(Steps::transfers){}) {
                uninspected += tally.uninspected;
            }
        }
        if (uninspected != 0) {
            notes_.push_back(fmt::format("{} could not be hashed in time, or safely, and count as needed",
                                         counted(uninspected, "upload")));
        }
    }
    if (!affords(1, true) || !run(Experiment::plain, processes)) {
        return;
    }
    if (!what_ifs_.empty()) {
        compare_what_ifs(processes);
    } else if (affords(1, false)) {
        run(Experiment::plain, processes); // The estimates are held against these runs, and one alone may be disturbed.
    }
}

} // namespace clgauge::detail
