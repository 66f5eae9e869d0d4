// Measures the tests of another framework, such as Catch2 or GoogleTest, as it runs them.
#include "framework/listings.hpp"
#include "framework/watchdog.hpp"
#include "measure/instrument_catalog.hpp"
#include "measure/measurer.hpp"
#include "opencl/live.hpp"
#include "options/flags.hpp"
#include "options/rival_writers.hpp"
#include "results/text.hpp"
#include "results/unique_names.hpp"

#include <clgauge/detail/test_session.hpp>
#include <clgauge/measure.hpp>
#include <clgauge/queues.hpp>

#include <unistd.h>

namespace clgauge {
namespace detail {
namespace {

/// Skips the wait while a user event is open, since the test may never set it.
void wait_unless_blocked() {
    if (!has_open_user_events()) {
        opencl::wait_for_queues();
    }
}

class RunningTests {
public:
    RunningTests(Options options, std::vector<std::string> command)
        : options_(std::move(options)), command_(std::move(command)) {}

    void start(bool needs_stdout) {
        if (measurer_) {
            return;
        }
        avoid_rival_writers(options_);
        const Stream log = needs_stdout && !options_.write.logs_data() ? Stream::error : Stream::out;
        reporter_.emplace(options_.write, Reporter::Setup{command_, options_.settings.seed, {}, log, false});
        measurer_.emplace(options_);
        if (options_.each_test) {
            Options untraced = options_;
            untraced.write.trace = {};
            each_test_.emplace(untraced, wait_unless_blocked);
        }
        print_warnings(options_, measurer_->skipped());
        if (options_.write.logs_data()) {
            diverted_.emplace();
        }
    }

    void start_test(const std::string& name) {
        if (std::exchange(has_run_a_test_, true)) {
            std::this_thread::sleep_for(options_.delay);
        }
        test_start_ = steady_ns();
        path_ = {name};
        deepest_ = name;
        reporter_->expect(unfinished(Status::crashed, "the process ended during this test"));
        if (options_.timeout) {
            watchdog_.emplace(*options_.timeout, [this] { time_out(); });
        }
        abandon_blocked_queues();
        if (each_test_) {
            each_test_->start();
        }
    }

    void start_section(const std::string& name) {
        const std::lock_guard guard{mutex_};
        path_.push_back(path_.back() + "/" + name);
        deepest_ = path_.back();
    }

    void end_section() { path_.pop_back(); }

    void end_test(TestOutcome outcome, const std::vector<std::string>& errors, bool is_a_test = true) {
        TestResult whole{deepest_};
        if (each_test_) {
            each_test_->stop();
            each_test_->read(whole);
            if (has_open_user_events()) {
                whole.measurements.note(
                    "this test or an earlier one left a user event open, so the queues were not waited for");
            }
        }
        watchdog_.reset();
        measurer_->trace_span(deepest_, test_start_);
        if (each_test_ && is_a_test) {
            whole.name = names_.take(deepest_);
            whole.wraps_measures = !measured_.empty();
            for (const TestResult& part : measured_) {
                whole.devices = whole.devices.empty() ? part.devices : whole.devices;
            }
            measured_.insert(measured_.begin(), std::move(whole));
        }
        // Each measurement gets the test's outcome, since even a check that fails after it casts doubt on it.
        constexpr std::array statuses{Status::passed, Status::failed, Status::expected_failure, Status::skipped};
        for (TestResult& result : measured_) {
            result.status = result.errors.empty() ? statuses[static_cast<std::size_t>(outcome)] : result.status;
            result.errors = result.errors.empty() ? errors : result.errors;
            held_.push_back(result);
        }
        if (!is_holding_) {
            release({});
        }
        has_results_ = has_results_ || !measured_.empty();
        was_cut_short_ = was_cut_short_ || (options_.stop_on_error && outcome == TestOutcome::failed);
        measured_.clear();
        path_.clear();
    }

    void hold() { is_holding_ = true; }

    void release(const std::vector<std::string>& errors) {
        is_holding_ = false;
        for (TestResult& result : std::exchange(held_, {})) {
            if (!errors.empty() && result.status == Status::passed) {
                result.status = Status::failed;
                result.errors = errors;
            }
            mask_messages(result);
            reporter_->add(result);
        }
    }

    MeasurementsMap measure(const std::string& name, std::optional<FunctionRef> set_up, FunctionRef body) {
        if (!measurer_ || path_.empty() || is_measuring_.exchange(true)) {
            throw Error{"clgauge::measure works inside a test, one call at a time"};
        }
        TestResult result{name};
        std::optional<Rejection> rejections;
        try {
            rejections = measurer_->repeat(result, set_up, body);
        } catch (...) {
            is_measuring_ = false;
            throw;
        }
        const std::lock_guard guard{mutex_};
        is_measuring_ = false;
        result.name = names_.take(path_.back() + "/" + name);
        if (rejections) {
            result.status = Status::failed;
            result.errors = {rejections->message};
        }
        measured_.push_back(result);
        if (rejections) {
            throw Error{rejections->message};
        }
        return result.measurements;
    }

    int finish(int code) {
        if (!measurer_) {
            return code; // The tests were only listed, as CTest does to discover them.
        }
        diverted_.reset();
        const bool has_trace = measurer_->finish();
        reporter_->finish(!was_cut_short_);
        if (!has_results_ && has_run_a_test_ && !options_.write.paths.empty()) {
            print_warnings(options_, {"nothing was measured. Pass --each-test, or call clgauge::measure in a test."});
        }
        return code != exit_code::ok ? code : has_trace ? reporter_->outcome() : exit_code::bad_usage;
    }

private:
    TestResult unfinished(Status status, const std::string& reason) {
        return TestResult{names_.next(deepest_), {}, status, reason};
    }

    [[noreturn]] void time_out() {
        mutex_.lock();
        release({});
        reporter_->add(
            unfinished(Status::timed_out, "it was still running after the --timeout, which ends this process"));
        diverted_.reset();
        reporter_->finish(false);
        _exit(exit_code::failed);
    }

    Options options_;
    std::vector<std::string> command_;
    std::optional<Reporter> reporter_;
    std::optional<Measurer> measurer_;
    std::optional<Measurer> each_test_;
    std::optional<DivertedStdout> diverted_;
    std::mutex mutex_; ///< It guards against the watchdog's thread.
    UniqueNames names_;
    std::vector<std::string> path_;
    std::string deepest_;
    std::uint64_t test_start_ = 0;
    std::vector<TestResult> measured_;
    std::vector<TestResult> held_;
    bool is_holding_ = false;
    std::atomic<bool> is_measuring_{false};
    bool has_run_a_test_ = false;
    bool has_results_ = false;
    bool was_cut_short_ = false;
    std::optional<Watchdog> watchdog_;
};

RunningTests* current = nullptr;

RunningTests& current_session() {
    if (current == nullptr) {
        throw Error{"clgauge::measure needs the main of clgauge::catch2 or clgauge::gtest. In a case, call "
                    "test.measure; elsewhere, use a Profiler."};
    }
    return *current;
}

} // namespace

int TestSession::run(int argc, const char* const* argv, const std::function<int(Invocation)>& framework) {
    const std::vector<std::string> command(argv, argv + argc);
    try {
        const Options options = parse_flags(ProgramKind::tests, command);
        Invocation invocation{joined({command.front()}, options.rest), options.stop_on_error};
        if (options.help) {
            framework({{command.front(), "--help"}});
        }
        if (print_listing(options)) {
            return exit_code::ok;
        }
        choose_instruments(options.instruments);
        RunningTests session{options, command};
        current = &session;
        const int code = framework(std::move(invocation));
        current = nullptr;
        return session.finish(code);
    } catch (const Error& error) {
        current = nullptr;
        print_error(error.what());
        return exit_code::bad_usage;
    }
}

int TestSession::refuse(const std::string& argument) {
    print_error(unknown_flag(ProgramKind::tests, argument));
    return exit_code::bad_usage;
}

void TestSession::run_started(bool needs_stdout) {
    try {
        current->start(needs_stdout);
    } catch (const Error& error) {
        print_error(error.what());
        std::exit(exit_code::bad_usage);
    }
}

void TestSession::test_started(const std::string& name) {
    current->start_test(name);
}

void TestSession::section_started(const std::string& name) {
    current->start_section(name);
}

void TestSession::section_ended() {
    current->end_section();
}

void TestSession::test_ended(TestOutcome outcome, const std::vector<std::string>& errors) {
    current->end_test(outcome, errors);
}

void TestSession::search_ended() {
    current->end_test(TestOutcome::passed, {}, false);
}

void TestSession::hold_results() {
    current->hold();
}

void TestSession::release_results(const std::vector<std::string>& errors) {
    current->release(errors);
}

} // namespace detail

MeasurementsMap measure(const std::string& name, detail::FunctionRef body) {
    return detail::current_session().measure(name, std::nullopt, body);
}

MeasurementsMap measure(const std::string& name, detail::FunctionRef set_up, detail::FunctionRef body) {
    return detail::current_session().measure(name, set_up, body);
}

} // namespace clgauge
