// Runs cases in a worker process, so that a crash or a hang ends only one case.
#include "framework/case_executor.hpp"
#include "framework/protocol.hpp"
#include "framework/run_case.hpp"
#include "os/channel.hpp"
#include "os/child_process.hpp"
#include "os/signals.hpp"
#include "os/strings.hpp"
#include "os/this_process.hpp"
#include "report/own_files.hpp"
#include "results/json.hpp"

#include <fmt/format.h>
#include <tuple>
#include <unistd.h>
#include <utility>

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

/// A worker has at least this long to start or to exit, since --timeout is meant for cases.
constexpr Nanoseconds least_worker_timeout = 30s;

class Supervisor : public CaseExecutor {
public:
    Supervisor(const std::vector<PlannedCase>& plan, const Options& options, unsigned call, std::function<void()> idle)
        : plan_(plan), options_(options), call_(call) {
        start_worker(options.write.log_level >= LogLevel::warning);
        idle_ = std::move(idle);
    }

    std::vector<TestResult> run(const WorkerRequest& request) override {
        const PlannedCase& planned = plan_[request.index];
        try {
            ask(protocol::request_line(request, planned));
            const std::optional<Nanoseconds> timeout = options_.timeout ? options_.timeout : request.timeout;
            const std::uint64_t deadline = timeout ? steady_ns_after(*timeout) : never;
            std::vector<TestResult> results;
            while (const std::optional<std::string> line = next_line(results.empty() ? deadline : never)) {
                if (line == protocol::spent) {
                    dismiss_worker(1s);
                }
                if (line == protocol::spent || line == protocol::done) {
                    return results;
                }
                TestResult& result = results.emplace_back(from_json_line(*line));
                result.name = result.name.empty() ? planned.name : result.name;
                result.parameters = planned.parameters;
            }
            return {result_of_lost_worker(planned, timeout)};
        } catch (const Error& error) {
            worker_.reset();
            return {unmeasured_result(planned, Status::crashed, error.what())};
        }
    }

    std::optional<DefaultDevice> device() override {
        ask(std::string{protocol::device});
        const std::optional<std::string> line = next_line(steady_ns_after(least_worker_timeout));
        if (!line) {
            throw Error{"the worker crashed or hung when it asked the driver for the device. Try 'clgauge devices'."};
        }
        return protocol::device_of(*line);
    }

    void rest(Nanoseconds time) override {
        for (const std::uint64_t deadline = steady_ns_after(time); steady_ns() < deadline;) {
            wait(-1, deadline);
        }
    }

    /// A worker that traces is set aside and not ended, since its successor would need a file of its own.
    void use_fresh_worker() override {
        if (!options_.write.trace.path.empty() && !set_aside_) {
            set_aside_.emplace(std::move(worker_), std::exchange(channel_, std::nullopt));
        } else if (worker_) {
            dismiss_worker(1s);
        }
    }

    void use_usual_worker() override {
        if (set_aside_) {
            use_fresh_worker();
            std::tie(worker_, channel_) = *std::exchange(set_aside_, std::nullopt);
        }
    }

    bool finish() override {
        if (!worker_) {
            return true;
        }
        const std::optional<ExitStatus> ending =
            dismiss_worker(std::max(options_.timeout.value_or(0s), least_worker_timeout));
        if (!ending || !ending->is_clean()) {
            print_error(
                fmt::format("after the last case, the worker {}", ending ? ending->describe() : "did not exit"));
        }
        return ending && ending->is_clean();
    }

private:
    void ask(const std::string& line) {
        if (!worker_) {
            start_worker(false);
        }
        channel_->send(line);
    }

    /// A worker that takes over writes a trace of its own: `trace.2.json`, or the next that is nobody else's file.
    std::string next_trace_path() {
        const std::string& first = options_.write.trace.path;
        if (std::error_code ignored; ++traces_ == 1 || !std::filesystem::is_regular_file(first, ignored)) {
            return first;
        }
        while (!is_empty_or_ours(path_with_tag(first, std::to_string(traces_)), Format::none)) {
            ++traces_;
        }
        return path_with_tag(first, std::to_string(traces_));
    }

    void start_worker(bool warns) {
        {
            auto [ours, theirs] = Channel::make_pair();
            const std::string role = fmt::format("{},{},{}", theirs.descriptor(), call_, getpid());
            const std::string trace = set_aside_ ? "" : next_trace_path();
            worker_ = std::make_unique<ChildProcess>(
                ChildProcess::Launch{own_executable(),
                                     own_command_line(),
                                     {{protocol::variable, role}, {protocol::trace_variable, trace}},
                                     theirs.descriptor(),
                                     options_.write.logs_data()});
            channel_ = std::move(ours);
        }
        const std::uint64_t deadline =
            options_.timeout ? steady_ns_after(std::max(*options_.timeout, least_worker_timeout)) : never;
        while (const std::optional<std::string> line = next_line(deadline)) {
            if (*line == protocol::ready) {
                return;
            }
            if (starts_with(*line, protocol::refused)) {
                throw Error{line->substr(protocol::refused.size())};
            }
            if (warns && starts_with(*line, protocol::warning)) {
                print_warning(line->substr(protocol::warning.size()));
            }
        }
        const std::optional<ExitStatus> ending = worker_->ending();
        throw Error{fmt::format("the worker {} before it could run a case. Try --in-process.",
                                ending ? ending->describe() : "hung")};
    }

    /// The worker exits by itself once its channel closes, which lets sanitizers and coverage write their reports.
    std::optional<ExitStatus> dismiss_worker(Nanoseconds timeout) {
        channel_.reset();
        for (const std::uint64_t deadline = steady_ns_after(timeout); !worker_->ending() && steady_ns() < deadline;) {
            wait(-1, deadline);
        }
        const std::optional<ExitStatus> ending = worker_->ending();
        worker_.reset();
        return ending;
    }

    void wait(int descriptor, std::uint64_t deadline) {
        wait_until_readable({descriptor, signals_.descriptor()}, std::min(deadline, steady_ns_after(250ms)));
        throw_if_interrupted(signals_);
        idle_();
    }

    /// Returns nothing at the deadline, or once the worker has ended.
    std::optional<std::string> next_line(std::uint64_t deadline) {
        for (;;) {
            const bool has_ended = worker_->ending().has_value();
            if (std::optional<std::string> line = channel_->take()) {
                return line;
            }
            if (has_ended || steady_ns() >= deadline) {
                throw_if_interrupted(signals_); // Ctrl-C kills the worker too, and that is no crash.
                return std::nullopt;
            }
            wait(channel_->is_closed() ? -1 : channel_->descriptor(), deadline);
        }
    }

    TestResult result_of_lost_worker(const PlannedCase& planned, std::optional<Nanoseconds> timeout) {
        const std::optional<ExitStatus> ending = worker_->ending();
        worker_.reset();
        if (ending) {
            return unmeasured_result(planned, Status::crashed,
                                     fmt::format("its process {}. To debug it, add --in-process.", ending->describe()));
        }
        return unmeasured_result(planned, Status::timed_out,
                                 fmt::format("it was still running after the --timeout of {:.3g} s",
                                             std::chrono::duration<double>{*timeout}.count()));
    }

    const std::vector<PlannedCase>& plan_;
    const Options& options_;
    unsigned call_;
    unsigned traces_ = 0;
    std::function<void()> idle_ = [] {};
    SignalCatcher signals_{{SIGINT, SIGTERM, SIGHUP, SIGCHLD}};
    std::optional<Channel> channel_;
    std::unique_ptr<ChildProcess> worker_;
    std::optional<std::pair<std::unique_ptr<ChildProcess>, std::optional<Channel>>> set_aside_;
};

} // namespace

std::unique_ptr<CaseExecutor> run_in_worker(const std::vector<PlannedCase>& plan, const Options& options, unsigned call,
                                            std::function<void()> idle) {
    return std::make_unique<Supervisor>(plan, options, call, std::move(idle));
}

} // namespace clgauge::detail
