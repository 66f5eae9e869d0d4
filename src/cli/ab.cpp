#include "cli/ab.hpp"

#include "cli/compare.hpp"
#include "cli/compared_command.hpp"
#include "compare/judge.hpp"
#include "compare/process_length.hpp"
#include "compare/programs.hpp"
#include "framework/plan.hpp"
#include "report/comparison/comparison_reporter.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;
using Command = std::vector<std::string>;

constexpr Nanoseconds usual_budget = 25s;
/// An undecided case doubles its pairs up to this often. It is judged at first, after each time, and at two deadlines.
constexpr unsigned doublings = 5;

struct CaseState {
    std::string own_name; ///< The program uses this name, which the report may extend with that of a CTest test.
    std::array<std::optional<std::size_t>, 2> units;
    bool uses_device = false; ///< It also holds for a host case that always runs together with such a case.
    bool is_whole_program = false;
    bool old_has_passed = false;
    bool has_failed = false;
    std::size_t pairs = 0;
    std::size_t wanted = 0;
    ProcessLength length;

    bool is_due() const { return !has_failed && units[old_side] && units[new_side] && pairs < wanted; }
};

class AbComparison {
public:
    AbComparison(const Options& options, const std::array<Command, 2>& commands)
        : options_(options), criteria_{options.threshold, true, options.pairs ? 1 : doublings + 3},
          evidence_(options.choose.filter, options.gate), commands_{{{commands[old_side], signals_},
                                                                     {commands[new_side], signals_}}} {}

    void measure() {
        discover();
        // The first pair shows how many keys there are to judge, and so how many pairs a verdict takes.
        set_wanted_pairs(1);
        run_due_pairs(never);
        const Comparison first = verdicts();
        require_something_judged(first, evidence_, options_);
        std::size_t keys = 0;
        for (const CaseComparison& compared : first.cases) {
            keys += compared.keys.size();
        }
        const std::size_t first_look = options_.pairs.value_or(runs_needed(keys, criteria_));
        const std::uint64_t deadline =
            start_ + static_cast<std::uint64_t>(options_.budget.value_or(usual_budget).count());
        set_wanted_pairs(first_look);
        bool has_time = run_due_pairs(options_.budget ? deadline : never);
        most_pairs_ = std::min(first_look << doublings, Evidence::run_limit);
        while (has_time && !options_.pairs && double_pairs_of(undecided_cases())) {
            has_time = run_due_pairs(deadline);
        }
        if (!has_time && !options_.budget) {
            look_into_doubts();
        }
        is_out_of_time_ = !has_time;
    }

    Comparison verdicts() const {
        Comparison comparison = judge(evidence_, criteria_);
        comparison.unmatched = joined(comparison.unmatched, broken_);
        const auto is_open = [](const CaseComparison& compared) { return compared.verdict() == Verdict::inconclusive; };
        if (is_out_of_time_ && std::any_of(comparison.cases.begin(), comparison.cases.end(), is_open)) {
            comparison.notes.emplace_back("the time ran out with cases undecided. A larger --budget may settle them.");
        }
        return comparison;
    }

private:
    Environment environment_for(const ProcessLength& length) const {
        Environment environment = options_.child_variables;
        environment.emplace("CLGAUGE_MAX_TIME",
                            fmt::format("{:.3f}ms", static_cast<double>(length.max_time().count()) / 1e6));
        environment.emplace("CLGAUGE_MIN_ITERATIONS", std::to_string(length.min_iterations()));
        if (length.is_long()) {
            environment.emplace("CLGAUGE_PRECISION", "0"); // That the median is known says nothing of slow calls.
        }
        environment.emplace("CLGAUGE_LOG_LEVEL", "error");
        return environment;
    }

    /// A test binary and `clgauge run` keep to --timeout themselves. This limit ends any other command, such as one
    /// with a `Session`, and leaves the others the time to start a worker and to report.
    std::optional<Nanoseconds> last_resort_timeout(bool is_whole_program) const {
        if (!options_.timeout) {
            return std::nullopt;
        }
        return *options_.timeout + (is_whole_program ? 5s : std::max<Nanoseconds>(*options_.timeout, 30s) + 5s);
    }

    std::string full_name(Side side, std::size_t unit, const std::string& own_name) const {
        return repeated_.count(own_name) != 0 ? own_name + " in " + commands_[side].name_of(unit) : own_name;
    }

    /// Runs everything once to find the cases. That also fills the file and kernel caches, so its figures are not
    /// judged.
    void discover() {
        std::array<std::vector<CapturedRun>, 2> runs{run_all_units(old_side), run_all_units(new_side)};
        for (const Side side : both_sides) {
            for (std::size_t unit = 0; unit < runs[side].size(); ++unit) {
                CapturedRun& run = runs[side][unit];
                evidence_.add_context(side, run.context);
                if (side == new_side && !run.is_complete) {
                    evidence_.note_cut_off();
                }
                programs_.align(side, run.tests);
                for (TestResult& test : run.tests) {
                    const std::string own_name = std::exchange(test.name, full_name(side, unit, test.name));
                    evidence_.add_unmeasured(side, test);
                    // An old case that failed gets another chance, or one mishap would leave it unjudged.
                    if ((test.status != Status::passed && (side == new_side || !is_failure(test.status))) ||
                        (options_.choose.filter && !options_.choose.filter->is_in(test.name))) {
                        continue;
                    }
                    CaseState& state = cases_[test.name];
                    state.own_name = own_name;
                    state.units[side] = unit;
                    state.uses_device = state.uses_device || !test.devices.empty();
                    state.is_whole_program = test.whole_program;
                    state.old_has_passed = state.old_has_passed || (side == old_side && test.status == Status::passed);
                }
            }
        }
        for (auto& [name, state] : cases_) {
            state.length.begin_long(cases_.size());
        }
    }

    std::vector<CapturedRun> run_all_units(Side side) {
        const std::string command = side == old_side ? "the old command" : "the new command";
        std::vector<CapturedRun> runs;
        std::set<std::string> names;
        std::string problem;
        for (std::size_t unit = 0; unit < commands_[side].units(); ++unit) {
            show_step("finding the cases");
            const CapturedRun& run =
                runs.emplace_back(commands_[side].run(unit, environment_for({}), last_resort_timeout(false)));
            programs_.learn(side, run.tests);
            bool has_failed_test = false;
            for (const TestResult& test : run.tests) {
                has_failed_test = has_failed_test || is_failure(test.status);
                if (!names.insert(test.name).second) {
                    repeated_.insert(test.name);
                }
            }
            if (!(run.ending && run.ending->is_clean()) && !has_failed_test) {
                const std::string& test = commands_[side].name_of(unit);
                problem = run.describe_ending();
                broken_.push_back({test.empty() ? command : test,
                                   side == old_side ? Absence::failed_before : Absence::failed, problem});
            }
        }
        if (names.empty()) {
            throw Error{!problem.empty()
                            ? fmt::format("{} left no results. It {}", command, problem)
                            : command + " measured nothing. Add --each-test for a Catch2 or GoogleTest suite, and put "
                                        "'clgauge run --' before a program that does not link clgauge."};
        }
        return runs;
    }

    void set_wanted_pairs(std::size_t pairs) {
        for (auto& [name, state] : cases_) {
            state.wanted = pairs;
        }
    }

    std::set<std::string> undecided_cases() const {
        std::set<std::string> names;
        for (const CaseComparison& compared : verdicts().cases) {
            const auto is_settled = [](const Judgement& judgement) { return judgement.is_settled; };
            if (!std::all_of(compared.keys.begin(), compared.keys.end(), is_settled)) {
                names.insert(compared.name);
            }
        }
        return names;
    }

    /// Returns the undecided cases that keep the new side from being cleared.
    std::set<std::string> doubted_cases() const {
        const std::set<std::string> undecided = undecided_cases();
        std::set<std::string> names;
        for (const Doubt& doubt : verdicts().doubts) {
            std::set_intersection(doubt.cases.begin(), doubt.cases.end(), undecided.begin(), undecided.end(),
                                  std::inserter(names, names.end()));
        }
        return names;
    }

    /// Returns whether any case is due. One that the deadline has interrupted first gets the pairs that it still wants.
    bool double_pairs_of(const std::set<std::string>& names) {
        bool wants_any = false;
        for (const std::string& name : names) {
            CaseState& state = cases_.at(name);
            state.wanted = state.is_due() ? state.wanted : std::min(2 * state.wanted, most_pairs_);
            wants_any = wants_any || state.is_due();
        }
        return wants_any;
    }

    /// Spends up to twice the time so far on the cases that would fail the gate.
    void look_into_doubts() {
        const std::uint64_t deadline = steady_ns() + 2 * (steady_ns() - start_);
        std::set<std::string> doubted = doubted_cases();
        for (auto& [name, state] : cases_) {
            state.wanted = doubted.count(name) != 0 ? state.wanted : state.pairs;
        }
        while (double_pairs_of(doubted) && run_due_pairs(deadline)) {
            doubted = doubted_cases();
        }
    }

    /// Runs pairs in rounds, so that each case's are spread over the whole time. Returns false if the time ran out.
    bool run_due_pairs(std::uint64_t deadline) {
        for (bool has_run_one = true; std::exchange(has_run_one, false);) {
            std::set<std::string> served;
            for (const auto& [name, state] : cases_) {
                if (state.is_due() && served.count(name) == 0) {
                    if (steady_ns() >= deadline) {
                        return false;
                    }
                    served.merge(run_pair(name));
                    has_run_one = true;
                }
            }
        }
        return true;
    }

    /// A host case has a process to itself. Those that use a device share one, as a driver is slow to start.
    std::vector<std::string> cases_to_run_with(const std::string& name) const {
        const CaseState& leader = cases_.at(name);
        std::vector<std::string> names{name};
        for (auto other = cases_.upper_bound(name); leader.uses_device && other != cases_.end() && names.size() < 32;
             ++other) {
            const CaseState& state = other->second;
            if (state.is_due() && state.uses_device && state.units == leader.units &&
                state.length.is_long() == leader.length.is_long()) {
                names.push_back(other->first);
            }
        }
        return names;
    }

    Environment environment_to_run(const std::vector<std::string>& names) const {
        const CaseState& leader = cases_.at(names.front());
        std::vector<std::string> asked;
        for (const std::string& each : names) {
            const std::string& own_name = cases_.at(each).own_name;
            asked.insert(asked.end(), {own_name, own_name.substr(0, own_name.rfind('#'))}); // We may have added the #N.
        }
        Environment environment = environment_for(leader.length);
        environment["CLGAUGE_WARNINGS"] = "off";
        if (!leader.is_whole_program) { // A program that is measured whole must do all its work.
            environment[case_list_variable] = case_list_text(asked);
        }
        if (leader.uses_device) {
            environment.emplace("CLGAUGE_INSTRUMENTS", "opencl_timer,wall_clock");
        }
        if (names.size() == 1 && !options_.timeout) {
            environment["CLGAUGE_IN_PROCESS"] = "1";
        }
        return environment;
    }

    /// Returns the cases that got a pair. A command may run more of them than it is asked to.
    std::set<std::string> run_pair(const std::string& name) {
        CaseState& leader = cases_.at(name);
        const ProcessLength length = leader.length;
        const std::vector<std::string> names = cases_to_run_with(name);
        const Environment environment = environment_to_run(names);
        show_step(fmt::format("pair {} of {}", leader.pairs + 1, name));
        const std::uint64_t start = steady_ns();
        std::array<CapturedRun, 2> runs;
        const Side first = leader.pairs % 2 == 0 ? old_side : new_side;
        for (const Side side : {first, static_cast<Side>(1 - first)}) {
            runs[side] =
                commands_[side].run(*leader.units[side], environment, last_resort_timeout(leader.is_whole_program));
            programs_.align(side, runs[side].tests);
            for (TestResult& test : runs[side].tests) {
                test.name = full_name(side, *leader.units[side], test.name);
            }
        }
        const Nanoseconds each{(steady_ns() - start) / 2 / std::max<std::size_t>(runs[new_side].tests.size(), 1)};
        std::set<std::string> served{names.begin(), names.end()};
        std::vector<const CaseState*> unasked;
        for (const TestResult& test : runs[new_side].tests) {
            if (const auto other = cases_.find(test.name); other != cases_.end() && other->second.is_due() &&
                                                           other->second.units == leader.units &&
                                                           served.insert(test.name).second) {
                unasked.push_back(&other->second);
            }
        }
        // A host case may have brought along one that uses a device, as in `Test::compare`. Both then need the timer.
        if (!leader.uses_device &&
            std::any_of(unasked.begin(), unasked.end(), [](const CaseState* state) { return state->uses_device; })) {
            for (const std::string& each_name : served) {
                cases_[each_name].uses_device = true;
            }
            return run_pair(name);
        }
        for (const std::string& each_name : served) {
            add_pair(each_name, runs, length.is_long());
            cases_[each_name].length.learn_cost(each - length.max_time());
        }
        for (const CaseState* state : unasked) {
            leader.length.make_room_for(state->length);
        }
        return served;
    }

    void add_pair(const std::string& name, const std::array<CapturedRun, 2>& runs, bool is_long) {
        CaseState& state = cases_[name];
        std::array tests{TestResult{name}, TestResult{name}};
        for (const Side side : both_sides) {
            const CapturedRun& run = runs[side];
            const auto found = std::find_if(run.tests.begin(), run.tests.end(),
                                            [&](const TestResult& test) { return test.name == name; });
            tests[side] = found != run.tests.end() && run.ending
                              ? *found
                              : TestResult{name,
                                           {},
                                           run.ending ? Status::crashed : Status::timed_out,
                                           "it left no result, and its process " + run.describe_ending()};
        }
        // A failure of the old side costs only this pair, unless that side has never passed.
        state.old_has_passed = state.old_has_passed || tests[old_side].status == Status::passed;
        state.has_failed = tests[new_side].status != Status::passed || !state.old_has_passed;
        for (const Side side : both_sides) {
            if (state.has_failed || tests[old_side].status != Status::passed) {
                evidence_.add_unmeasured(side, tests[side]);
            } else {
                evidence_.add(side, tests[side]);
            }
        }
        if (is_long) {
            state.length.learn_shape(tests[old_side], tests[new_side], options_.threshold);
        }
        ++state.pairs;
    }

    void show_step(const std::string& doing) const {
        if (options_.write.log_level >= LogLevel::info) {
            show_progress(fmt::format("[{:.0f} s] {}", static_cast<double>(steady_ns() - start_) / 1e9, doing));
        }
    }

    const Options& options_;
    std::uint64_t start_ = steady_ns();
    Criteria criteria_;
    Evidence evidence_;
    SignalCatcher signals_{{SIGINT, SIGTERM, SIGHUP, SIGCHLD}};
    std::array<ComparedCommand, 2> commands_;
    ProgramMatcher programs_;
    std::map<std::string, CaseState> cases_;
    std::size_t most_pairs_ = 0;
    std::set<std::string> repeated_; ///< Several CTest tests of one side report these names.
    std::vector<Unmatched> broken_;
    bool is_out_of_time_ = false;
};

} // namespace

int run_ab(const Options& options) {
    const auto versus = std::find(options.rest.begin(), options.rest.end(), "--vs");
    if (versus == options.rest.begin() || options.rest.end() - versus < 2) {
        throw Error{"ab needs two commands: clgauge ab [flags] -- old-command --vs new-command"};
    }
    const std::array<Command, 2> commands{Command{options.rest.begin(), versus},
                                          Command{versus + 1, options.rest.end()}};
    ComparisonReporter reporter{options.write};
    AbComparison ab{options, commands};
    const auto report = [&](const std::vector<std::string>& notes) {
        Comparison comparison = ab.verdicts();
        comparison.old_side = command_text(commands[old_side]);
        comparison.new_side = command_text(commands[new_side]);
        comparison.notes = joined(comparison.notes, notes);
        return reporter.write(comparison);
    };
    try {
        ab.measure();
    } catch (const Interrupted&) {
        report({"incomplete: it was interrupted"});
        throw;
    }
    return report({});
}

} // namespace clgauge::detail
