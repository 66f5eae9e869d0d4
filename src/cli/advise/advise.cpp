// Times the first run as `clgauge run` does, has the further runs made, and puts the advice into the results.
#include "cli/advise/advise.hpp"

#include "cli/advise/compiler_report.hpp"
#include "cli/advise/experiments.hpp"
#include "cli/run.hpp"
#include "device/calibration_store.hpp"
#include "diagnose/advice/advice.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Says why the rules that need the device's costs cannot be applied, where that is so.
std::variant<DeviceCosts, std::string> costs_for(const Activity& activity, const DeviceDescription& device) {
    Sum commands;
    for (const auto& [each, sum] : activity.sums_by_device()) {
        commands.add(sum);
    }
    if (activity.lacks_commands() || activity.unknown_commands.count != 0 ||
        commands.fault_total() > commands.calls / 20 + 2) {
        return "some commands have no time";
    }
    const auto launches = calibration_of<Calibration>(device);
    if (const auto* const lack = std::get_if<NoCalibration>(&launches)) {
        return lack->reason;
    }
    const auto transfers = calibration_of<TransferCosts>(device);
    if (const auto* const lack = std::get_if<NoCalibration>(&transfers)) {
        return lack->reason;
    }
    return DeviceCosts{std::get<Calibration>(launches), std::get<TransferCosts>(transfers)};
}

ProcessRuns first_run_of(const Recording& recording, TestResult& result) {
    const Activity& activity = *recording.activity;
    const Measurement* const overhead = result.total_of(Subject::overhead);
    ProcessRuns runs{recording.steps, activity.progress->calls,
                     static_cast<double>(recording.end - recording.start) -
                         (overhead != nullptr ? overhead->mean() : 0)};
    if (const std::optional<Loop>& loop = result.loop) {
        runs.loop = {recording.origin() + loop->start_ns, recording.origin() + loop->end_ns, loop->repeats,
                     loop->launches + loop->transfers};
    }
    for (const auto& [key, group] : activity.groups) {
        runs.kernels[{key.first.name, key.second}] = key.first.resources;
    }
    const auto busiest = std::max_element(activity.busy.begin(), activity.busy.end(),
                                          [](const auto& a, const auto& b) { return a.second.ns < b.second.ns; });
    if (busiest != activity.busy.end()) {
        runs.device_type = busiest->first.type;
        const auto costs = costs_for(activity, busiest->first);
        if (const auto* const reason = std::get_if<std::string>(&costs)) {
            result.measurements.note("only the rules for buffers and builds were applied: " + *reason);
        } else {
            runs.costs = std::get<DeviceCosts>(costs);
        }
    }
    return runs;
}

class Adviser : public RunExtension {
public:
    explicit Adviser(const Options& options) : options_(options) {}

    void prepare(ledger::RecordingSettings& settings) override {
        settings.experiment = Experiment::timeline;
        settings.keeps_sources = true; // They go no further than the compiler, unless --sources-dir asks for them.
        input_.start();
    }

    void before_exec() const override { input_.attach_to_first_run(); }

    void before_results(const ProgramRun& run, std::vector<Recording>& processes) override {
        compiler_problem_ = run.ending ? add_compiler_reports(processes, Nanoseconds{run.now - run.start}) : "";
    }

    int add_to(std::vector<TestResult>& results, const std::vector<Recording>& recordings, const ProgramRun& run,
               const SignalRelay& signals) override {
        std::vector<AdvisedProcess> processes;
        for (std::size_t i = 0; i < results.size(); ++i) {
            const Recording& recording = recordings[i];
            if (recording.steps == nullptr || recording.activity == nullptr ||
                recording.activity->progress == nullptr) {
                continue;
            }
            if (recording.steps->has_gaps) {
                results[i].measurements.note(
                    "there is no advice, since some of the program's calls were dropped. Try a quieter machine.");
            } else {
                processes.push_back({&recording, &results[i], first_run_of(recording, results[i])});
            }
        }
        Experiments experiments{options_, input_, run, signals};
        experiments.carry_out(processes);
        for (const std::string& note : joined(experiments.notes(), {compiler_problem_})) {
            if (!note.empty()) {
                results.front().measurements.note(note);
            }
        }
        for (const AdvisedProcess& process : processes) {
            AdviceReport report = advice_from(process.runs);
            process.result->advice = std::move(report.advice);
            process.result->infos = joined(process.result->infos, report.infos);
        }
        return experiments.interruption();
    }

private:
    const Options& options_;
    RepeatedInput input_;
    std::string compiler_problem_;
};

} // namespace

int advise_on_program(const Options& options) {
    if (const std::optional<int> code = report_to_parent_if_asked()) {
        return *code;
    }
    Options first = options;
    const std::vector<InstrumentChoice> chosen = choose_instruments(options.instruments);
    for (const std::string needed : {"opencl_timer", "opencl_calls", "idle_causes", "wall_clock"}) {
        if (std::none_of(chosen.begin(), chosen.end(),
                         [&](const InstrumentChoice& each) { return each.entry.name == needed; })) {
            first.instruments.push_back(needed);
        }
    }
    if (std::exchange(first.settings.sample, 1) > 1) {
        print_warnings(options, {"advice needs every launch timed, so --sample has no effect here."});
    }
    Adviser adviser{first};
    return run_extended(first, &adviser);
}

} // namespace clgauge::detail
