#include "framework/run_case.hpp"

#include "device/calibration_store.hpp"
#include "framework/check_proof.hpp"
#include "framework/test_state.hpp"
#include "measure/turns.hpp"
#include "options/flags.hpp"
#include "os/crash_note.hpp"
#include "os/this_process.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

/// Holds the reason for each case in which a trial's check has proven nothing. No point is to blame for that, since its
/// body had not run. So the other trials fail at once, and none wins because the memory happened to favour it.
std::map<std::string, std::string>& unproven_searches() {
    static std::map<std::string, std::string> reasons;
    return reasons;
}

TestResult unproven_trial(const PlannedCase& planned) {
    TestResult result = unmeasured_result(planned, Status::failed, unproven_searches().at(planned.name));
    result.invalidity = Invalidity::correctness;
    return result;
}

/// No instrument can do this, since a case may declare its items after it has measured.
void add_work_per_energy(TestResult& result) {
    MeasurementsMap rates;
    for (const auto& [key, energy] : result.measurements) {
        if (result.items && energy.details().subject == Subject::energy && !energy.details().partial) {
            Measurement rate{static_cast<double>(*result.items) / energy.mean(), "items/J", Measurement::Kind::level};
            rate.details() = energy.details();
            rate.details().subject = Subject::work_per_energy;
            rate.details().more_is_better = true;
            rate.details().margin = energy.details().margin.value_or(0) / energy.mean() * rate.mean();
            rates.add(key.substr(0, key.find('/') + 1) + energy.details().name + " items per joule", std::move(rate));
        }
    }
    result.measurements.merge(rates);
}

template <typename Peak>
std::optional<double> peak_for(TestResult& result, const char* name, double Peak::*rate) {
    const std::variant<Peak, NoCalibration> known = calibration_of<Peak>(result.devices.front());
    if (const auto* const lack = std::get_if<NoCalibration>(&known)) {
        result.infos.push_back(fmt::format("the peak {} is not known: {}", name, lack->reason));
        return std::nullopt;
    }
    return std::round(std::get<Peak>(known).*rate);
}

/// Calibrates only what the result can show a share of.
void add_peaks(TestResult& result) {
    const Measurement* const kernels = result.total_of(Subject::all_kernels);
    if (!result.errors.empty() || result.devices.size() != 1 || kernels == nullptr || kernels->details().partial ||
        kernels->median() <= 0) {
        return;
    }
    if (result.bytes > 0U) {
        result.peak_bytes_per_second = peak_for(result, "bandwidth", &PeakBandwidth::bytes_per_second);
    }
    if (result.flops > 0U) {
        result.peak_flops_per_second = peak_for(result, "arithmetic", &PeakArithmetic::flops_per_second);
    }
}

/// Calls the case's function, and returns the kind of failure if it threw.
std::optional<Invalidity> call_case(TestState& state) {
    TestResult& result = state.result;
    try {
        Test test{state};
        state.planned.definition->function(test);
        return std::nullopt;
    } catch (const Skipped& skipped) {
        result.status = Status::skipped;
        result.infos.push_back(skipped.reason);
        return std::nullopt;
    } catch (const WorkGroupMisfit& error) {
        result.errors.emplace_back(error.what());
        return Invalidity::constraints;
    } catch (const Error& error) {
        result.errors.emplace_back(error.what());
    } catch (const std::exception& error) {
        result.errors.push_back(fmt::format("the case threw an exception: {}", error.what()));
    } catch (...) {
        result.errors.emplace_back("the case threw something that is no std::exception");
    }
    // A cl::Error says only which function failed, while the driver's rejection says why.
    state.rejection = state.rejection ? state.rejection : take_rejections();
    return Invalidity::runtime;
}

void describe_trial(TestState& state, std::optional<Invalidity> thrown) {
    state.collect_builds();
    const Builds& builds = state.builds;
    TestResult& result = state.result;
    result.build_ns = builds.ns != 0 ? std::optional{builds.ns} : std::nullopt;
    if (state.rejection && state.rejection->blames_work_group_size) {
        result.invalidity = Invalidity::constraints;
        result.errors = {state.rejection->message};
    } else if (!result.errors.empty()) {
        result.invalidity = builds.failed != 0 && result.iterations == 0 ? Invalidity::compile
                            : state.rejection                            ? Invalidity::runtime
                                                                         : thrown.value_or(Invalidity::correctness);
    }
}

/// If only an `expect` after `compare` has checked a passing trial, runs the case again without the tuned body, and
/// returns a message for the user if it passes even so. That is done once for each case in a process.
std::optional<std::string> why_expect_proves_nothing(const TestState& trial) {
    static std::set<std::string> rerun_cases;
    const auto passes_by_expect = [](const TestState& state) {
        return state.has_checked_after_compare && state.result.status == Status::passed && state.result.errors.empty();
    };
    if (!trial.unchecked || !passes_by_expect(trial) || !rerun_cases.insert(trial.planned.name).second) {
        return std::nullopt;
    }
    const std::string& name = trial.unchecked->name;
    TestState rerun{trial.planned, trial.trial, trial.measurer, trial.point,
                    unmeasured_result(trial.planned, Status::passed, {})};
    rerun.left_out = &*trial.unchecked;
    const CrashNote note{
        fmt::format("error: the case crashed in a run that leaves out the body of '{}', to see whether "
                    "its test.expect can fail. Have it fail while there is no output.\n",
                    printable(name))};
    call_case(rerun);
    trial.measurer.forget_earlier_commands();
    if (!passes_by_expect(rerun)) {
        return std::nullopt;
    }
    return fmt::format("the case passes without the body of '{}', so its test.expect proves nothing. {}", name,
                       causes_of_a_right_output);
}

/// An error of the case itself counts against every implementation, since nothing tells which one caused it.
std::vector<TestResult> implementation_results(TestState& state) {
    std::vector<TestResult> results = std::move(state.implementations);
    for (TestResult& result : results) {
        result.errors = joined(result.errors, state.result.errors);
        result.status = state.result.status;
        result.parameters = state.result.parameters;
        result.bytes = state.result.bytes;
        result.flops = state.result.flops;
        result.items = state.result.items;
    }
    results.back().standings = standings_of(results);
    results.back().infos = joined(state.result.infos, results.back().infos);
    for (TestResult& result : results) {
        result.name = test_name(state.planned.definition->name + "/" + result.name, result.parameters);
    }
    return results;
}

void expect_failure(std::vector<TestResult>& results, const std::string& reason) {
    const auto has_passed = [](const TestResult& result) { return result.status == Status::passed; };
    if (std::all_of(results.begin(), results.end(), has_passed)) {
        results.back().status = Status::failed;
        results.back().errors.emplace_back("the case passed, but is marked expected_failure. Remove the mark.");
    } else {
        for (TestResult& result : results) {
            result.status = result.status == Status::failed ? Status::expected_failure : result.status;
        }
    }
    if (!reason.empty()) {
        results.back().infos.push_back("expected to fail: " + reason);
    }
}

} // namespace

TestResult unmeasured_result(const PlannedCase& planned, Status status, const std::string& reason) {
    return TestResult{planned.name, planned.parameters, status, reason};
}

Parameters chosen_values(const PlannedCase& planned, const std::vector<std::uint32_t>& choice) {
    Parameters values;
    for (std::size_t axis = 0; axis < choice.size(); ++axis) {
        const auto& [name, list] = planned.tunables->at(axis);
        values.emplace_back(name, list.at(choice[axis]));
    }
    return values;
}

Point point_for_case(const PlannedCase& planned, const std::vector<std::uint32_t>& choice) {
    Parameters values = joined(planned.parameters, chosen_values(planned, choice));
    return Point{planned.masks ? planned.masks->true_values(std::move(values)) : std::move(values)};
}

bool is_unproven_trial(const PlannedCase& planned, const WorkerRequest& request) {
    return request.trial && unproven_searches().count(planned.name) != 0;
}

std::vector<TestResult> run_case(const PlannedCase& planned, const WorkerRequest& request, Measurer& measurer) {
    if (is_unproven_trial(planned, request)) {
        return {unproven_trial(planned)};
    }
    TestState state{planned, request.trial, measurer, point_for_case(planned, request.choice),
                    unmeasured_result(planned, Status::passed, {})};
    const std::uint64_t start = steady_ns();
    take_rejections();
    take_builds();
    const std::optional<Invalidity> thrown = call_case(state);
    measurer.trace_span(planned.name, start);
    if (state.rejection && !state.allows_rejected) {
        state.result.errors.push_back(state.rejection->message);
    }
    if (request.trial) {
        describe_trial(state, thrown);
    }
    if (const std::optional<std::string> reason = state.unproven ? state.unproven : why_expect_proves_nothing(state)) {
        unproven_searches().emplace(planned.name, *reason);
        return {unproven_trial(planned)};
    }
    if (!state.has_measured && state.result.errors.empty() && state.result.status == Status::passed) {
        state.result.infos.emplace_back("the case never called measure");
    }
    if (planned.tunables != nullptr && !request.trial && state.result.iterations != 0 && !state.has_checked) {
        state.result.infos.emplace_back(
            "the case checks nothing, so a point with a wrong result can win a search. Call test.expect.");
    }
    std::vector<TestResult> results =
        state.implementations.empty() ? std::vector{std::move(state.result)} : implementation_results(state);
    // A search and `clgauge ab` use only times.
    const bool shows_peaks = !request.trial && !environment_variable(results_variable);
    for (TestResult& result : results) {
        add_work_per_energy(result);
        if (shows_peaks) {
            add_peaks(result);
        }
        mask_messages(result, planned.masks ? planned.masks->secrets() : std::vector<std::string>{});
        result.status = result.errors.empty() ? result.status : Status::failed;
    }
    if (const std::optional<std::string>& reason = planned.definition->expected_failure; reason && !request.trial) {
        expect_failure(results, *reason);
    }
    return results;
}

} // namespace clgauge::detail
