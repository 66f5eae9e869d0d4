#include "framework/worker.hpp"

#include "framework/protocol.hpp"
#include "framework/run_case.hpp"
#include "opencl/live.hpp"
#include "options/flag_values.hpp"
#include "options/flags.hpp"
#include "os/channel.hpp"
#include "os/this_process.hpp"
#include "results/json.hpp"
#include "results/text.hpp"

#include <climits>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// A failure may have left a queue stuck or the context dead, which must not be the next case's problem.
bool may_have_broken_opencl(const TestResult& result) {
    const bool never_ran = result.invalidity == Invalidity::compile || result.invalidity == Invalidity::constraints;
    return !result.errors.empty() && !never_ran && has_used_opencl();
}

void answer_requests(Channel& channel, const std::vector<PlannedCase>& plan, Measurer& measurer) {
    const pid_t self = getpid();
    while (const std::optional<std::string> line = channel.wait()) {
        if (*line == protocol::device) {
            channel.send(protocol::device_line(find_default_device()));
            continue;
        }
        std::vector<TestResult> results;
        const std::optional<WorkerRequest> request = protocol::request_of(*line, plan);
        if (request) {
            results = run_case(plan[request->index], *request, measurer);
        } else {
            results.emplace_back("", Parameters{}, Status::failed,
                                 "the program registered other cases when it was started again as the worker. Register "
                                 "the same each time, or use --in-process.");
        }
        print(Stream::out, "");
        if (getpid() != self) {
            _exit(0); // A child that the case forked has returned from the case too.
        }
        std::string answer;
        for (const TestResult& result : results) {
            answer += to_json_line(result) + "\n";
        }
        const bool has_run = !request || !is_unproven_trial(plan[request->index], *request);
        const bool is_spent =
            (has_run && std::any_of(results.begin(), results.end(), may_have_broken_opencl)) || has_open_user_events();
        channel.send(answer.append(is_spent ? protocol::spent : protocol::done));
    }
}

} // namespace

std::optional<WorkerRole> worker_role() {
    const std::vector<std::string> words = split_list(environment_variable(protocol::variable).value_or(""));
    // A program that the worker's own set-up starts inherits the variable, but has another parent.
    if (words.size() != 3 || words[2] != std::to_string(getppid())) {
        return std::nullopt;
    }
    return WorkerRole{static_cast<int>(parse_count(words[0], 0, INT_MAX)),
                      static_cast<unsigned>(parse_count(words[1], 0, UINT_MAX))};
}

void serve(const WorkerRole& role, const std::vector<std::string>& arguments) {
    unsetenv(protocol::variable);
    int code = exit_code::ok;
    {
        Channel channel{Descriptor{role.channel}};
        try {
            Options options = read_flags(ProgramKind::cases, arguments);
            options.write.trace.path = environment_variable(protocol::trace_variable).value_or("");
            std::vector<PlannedCase> plan = plan_cases(registered_cases(), options.choose);
            keep_selected_cases(plan, options.choose.shard);
            Measurer measurer{options};
            for (const std::string& reason : measurer.skipped()) {
                channel.send(std::string{protocol::warning} + printable(reason));
            }
            channel.send(std::string{protocol::ready});
            answer_requests(channel, plan, measurer);
            code = measurer.finish() ? code : exit_code::bad_usage;
        } catch (const Error& error) {
            channel.send(std::string{protocol::refused} + printable(error.what()));
            code = exit_code::bad_usage;
        }
    }
    std::exit(code);
}

} // namespace clgauge::detail
