// Implements `Framework::run`, which plans, runs and reports a program's cases.
#include "framework/case_executor.hpp"
#include "framework/listings.hpp"
#include "framework/run_case.hpp"
#include "framework/worker.hpp"
#include "measure/instrument_catalog.hpp"
#include "options/flags.hpp"
#include "os/signals.hpp"
#include "os/this_process.hpp"
#include "tune/case_tuning.hpp"

#include <clgauge/framework.hpp>

#include <fmt/format.h>

namespace clgauge {
namespace detail {
namespace {

/// Returns false if --stop-on-error ended the run early.
bool run_plan(const std::vector<PlannedCase>& plan, const Options& options, CaseTuning& tuning, CaseExecutor& executor,
              Reporter& reporter) {
    bool has_run_one = false;
    for (std::size_t index = 0; index < plan.size(); ++index) {
        const PlannedCase& planned = plan[index];
        if (options.stop_on_error && reporter.has_failures()) {
            return false;
        }
        if (const std::optional<std::string>& reason = planned.definition->disabled) {
            reporter.add(unmeasured_result(planned, Status::disabled, *reason));
            continue;
        }
        if (reporter.shows_progress()) {
            show_progress(fmt::format("[{}/{}] {}", index + 1, plan.size(), planned.name));
        }
        if (std::exchange(has_run_one, true)) {
            executor.rest(options.delay);
        }
        try {
            for (const TestResult& result : tuning.run(index, executor)) {
                reporter.add(result);
            }
        } catch (const InterruptedSearch& search) {
            reporter.add(search.as_test(planned.name, planned.parameters));
            throw;
        }
    }
    return true;
}

int run_cases(const std::vector<std::string>& arguments, unsigned call) {
    const Options options = parse_flags(ProgramKind::cases, arguments);
    if (print_listing(options)) {
        return exit_code::ok;
    }
    choose_instruments(options.instruments);
    std::vector<PlannedCase> plan = plan_cases(registered_cases(), options.choose);
    if (options.list_tests && environment_variable("CLGAUGE_DETAIL_CTEST")) {
        print_ctests(plan);
        return exit_code::ok;
    }
    Reporter::Setup setup{arguments, options.settings.seed, parameter_names(plan)};
    setup.tunables = tunable_names(plan);
    setup.shards = keep_selected_cases(plan, options.choose.shard);
    if (options.list_tests) {
        print_tests(plan);
        return exit_code::ok;
    }
    Reporter reporter{options.write, setup};
    CaseTuning tuning{plan, options};
    std::unique_ptr<CaseExecutor> executor = options.in_process
                                                 ? run_in_process(plan, options)
                                                 : run_in_worker(plan, options, call, [&] { reporter.flush(); });
    reporter.flush();
    try {
        const bool is_complete = run_plan(plan, options, tuning, *executor, reporter);
        const bool ended_well = executor->finish();
        reporter.finish(is_complete);
        return reporter.outcome() == exit_code::ok && !ended_well ? exit_code::failed : reporter.outcome();
    } catch (const Interrupted&) {
        reporter.finish(false);
        throw;
    }
}

} // namespace
} // namespace detail

int Framework::run(int argc, const char* const* argv) {
    using namespace detail;
    static unsigned calls = 0;
    const unsigned call = calls++;
    const std::vector<std::string> arguments(argv, argv + argc);
    try {
        if (const std::optional<WorkerRole> role = worker_role()) {
            if (role->call == call) {
                serve(*role, arguments);
            }
            return exit_code::ok; // This call of `run` was served by another worker.
        }
        return run_cases(arguments, call);
    } catch (const Error& error) {
        print_error(error.what());
        return exit_code::bad_usage;
    } catch (const Interrupted& interrupted) {
        exit_by_signal(interrupted.signal);
    }
}

} // namespace clgauge
