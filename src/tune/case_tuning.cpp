#include "tune/case_tuning.hpp"

#include "framework/run_case.hpp"
#include "os/this_process.hpp"
#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "tune/code_files.hpp"
#include "tune/file_hash.hpp"
#include "tune/points.hpp"
#include "tune/preset_file.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::chrono::milliseconds usual_trial_time{60};

/// Runs the case at one point. If it compares implementations, the tunables belong to the last one.
std::vector<TestResult> run_at(std::size_t index, const Space& space, const Coordinates& point,
                               CaseExecutor& executor) {
    std::vector<TestResult> results = executor.run({index, point});
    results.back().tuned = values_at(space, point);
    return results;
}

void check_tuning_flags(const std::vector<PlannedCase>& plan, const Options& options) {
    const TuneOptions& tune = options.tune;
    if (!tune.searches && (!tune.log.empty() || !tune.objective.empty() || tune.strategy != Strategy::model ||
                           tune.budget.evaluations || tune.budget.time)) {
        throw Error{"--budget, --objective, --strategy and --tune-log are for a search. Add --tune."};
    }
    const auto is_tunable = [](const PlannedCase& planned) { return planned.tunables != nullptr; };
    if (tune.searches && !options.choose.shard && std::none_of(plan.begin(), plan.end(), is_tunable)) {
        throw Error{R"(--tune: no chosen case has a tunable. Declare one with .tune("tile", {8, 16}).)"};
    }
    if (tune.searches && options.in_process) {
        print_warnings(options, {"with --in-process, a trial that crashes or hangs ends the search"});
    }
    static_cast<void>(Objective{tune.objective}); // This throws for an invalid --objective.
}

} // namespace

CaseTuning::CaseTuning(const std::vector<PlannedCase>& plan, const Options& options) : plan_(plan), options_(options) {
    check_tuning_flags(plan, options);
    if (options.tune.searches) {
        log_ = open_tuning_files(options);
        program_hash_ = log_ ? hash_of_files({own_executable()}) : "";
    } else if (!options.tune.presets.empty()) {
        presets_.emplace(options.tune.presets);
    }
}

const std::optional<DefaultDevice>& CaseTuning::device(CaseExecutor& executor) {
    return device_ ? *device_ : device_.emplace(executor.device());
}

Space CaseTuning::space_of(const PlannedCase& planned, CaseExecutor& executor) {
    Space space;
    for (const auto& [name, list] : *planned.tunables) {
        space.axes.push_back({name, list});
    }
    const bool has_limits = !planned.definition->work_group.empty() && device(executor);
    space.allows = [&planned, limits = has_limits ? std::optional{device(executor)->limits}
                                                  : std::nullopt](const Coordinates& at) {
        const Point point = point_for_case(planned, at);
        std::vector<std::uint64_t> local;
        local.reserve(planned.definition->work_group.size());
        for (const std::string& side : planned.definition->work_group) {
            local.push_back(point.get<std::uint64_t>(side));
        }
        const auto& restrictions = planned.definition->restrictions;
        return (!limits || limits->allows(local)) &&
               std::all_of(restrictions.begin(), restrictions.end(), [&](const auto& holds) { return holds(point); });
    };
    return space;
}

std::vector<TestResult> CaseTuning::run(std::size_t index, CaseExecutor& executor) {
    const PlannedCase& planned = plan_[index];
    if (planned.tunables == nullptr) {
        return executor.run({index});
    }
    try {
        const Space space = space_of(planned, executor);
        const std::optional<Coordinates> untuned = allowed_near(space, Coordinates(space.axes.size()));
        if (!untuned) {
            throw Error{"its restrictions and the device's limits allow no point. Loosen where(), or add values."};
        }
        return options_.tune.searches ? search(index, space, *untuned, executor)
               : presets_             ? run_with_presets(index, space, *untuned, executor)
                                      : run_at(index, space, *untuned, executor);
    } catch (const std::exception& error) { // A restriction is the user's code, and may throw.
        executor.use_usual_worker();
        return {unmeasured_result(planned, Status::failed, error.what())};
    }
}

std::vector<TestResult> CaseTuning::run_with_presets(std::size_t index, const Space& space, const Coordinates& untuned,
                                                     CaseExecutor& executor) {
    const PlannedCase& planned = plan_[index];
    const auto point_for = [&](const std::string& device_name) -> std::pair<Coordinates, std::string> {
        const std::optional<Point> preset =
            presets_->find(valid_utf8(planned.definition->name), device_name, planned.parameters);
        if (!preset) {
            return {untuned, "the presets have nothing for this case, size and device, so it has its defaults"};
        }
        if (const std::optional<Coordinates> point = coordinates_of(space, preset->entries())) {
            return {*point, ""};
        }
        const Coordinates nearest = nearest_point(space, preset->entries(), untuned);
        return {nearest,
                fmt::format("its preset ({}) is not among the points that it now has, so it has the nearest ({})",
                            point_text(preset->entries()), point_text(values_at(space, nearest)))};
    };
    // Which device a case uses is known only once it has run, so it runs again if the guess was wrong.
    const bool is_on_host = presets_->find(planned.definition->name, "", planned.parameters) || !device(executor);
    auto choice = point_for(is_on_host ? "" : device(executor)->name);
    std::vector<TestResult> results = run_at(index, space, choice.first, executor);
    if (results.back().status == Status::passed) {
        const Coordinates guess = std::exchange(choice, point_for(device_name_of(results.back()))).first;
        results = choice.first == guess ? results : run_at(index, space, choice.first, executor);
    }
    if (!choice.second.empty()) {
        results.back().infos.push_back(choice.second);
    }
    return results;
}

std::vector<TestResult> CaseTuning::search(std::size_t index, const Space& space, const Coordinates& untuned,
                                           CaseExecutor& executor) {
    const PlannedCase& planned = plan_[index];
    Objective objective{options_.tune.objective};
    std::optional<TestResult> skipped;
    const auto evaluate = [&](const Coordinates& point, const TrialLimits& limits) {
        executor.rest(options_.delay);
        const TrialSettings trial{options_.names_max_time ? options_.settings.max_time : usual_trial_time,
                                  limits.cutoff_ns, objective.needs_own_passes()};
        const TestResult result = executor.run({index, point, trial, limits.timeout}).back();
        skipped =
            result.status == Status::skipped && (skipped || point == untuned) ? std::optional{result} : std::nullopt;
        Evaluation evaluation = objective.judge(result);
        if (log_) {
            evaluation.host_code = program_hash_;
            evaluation.code_files = loaded_user_libraries();
        }
        return evaluation;
    };
    SearchProblem problem{planned.name, space, untuned, evaluate};
    problem.preset_key = {valid_utf8(planned.definition->name), planned.parameters};
    if (!options_.in_process) {
        problem.replace_process = [&] { executor.use_fresh_worker(); };
    }
    SearchRecord record = run_search(problem, options_, log_.get());
    executor.use_usual_worker();
    if (skipped && !record.best) {
        return {*skipped};
    }
    std::vector<TestResult> results =
        record.best ? run_at(index, space, coordinates_of(space, record.best->point).value(), executor)
                    : std::vector{unmeasured_result(planned, Status::failed, why_none_worked(record))};
    TestResult& result = results.back();
    result.search = std::move(record);
    if (result.status == Status::passed && !options_.tune.presets.empty()) {
        try {
            store_preset(options_.tune.presets, valid_utf8(planned.definition->name), result);
        } catch (const Error& error) {
            result.status = Status::failed;
            result.errors.emplace_back(error.what());
        }
    }
    return results;
}

} // namespace clgauge::detail
