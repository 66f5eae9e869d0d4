#include "report/trace/live_trace.hpp"

#include "os/program_name.hpp"
#include "os/this_process.hpp"

#include <unistd.h>

namespace clgauge::detail {

LiveTrace::LiveTrace(const TraceOptions& options, const Settings& settings, std::function<bool()> is_held_back)
    : file_(options, steady_ns(), std::move(is_held_back)), sink_(file_, getpid(), program_name(own_command_line())),
      subscription_({&sink_}, wants::regions | wants::commands | wants::timeline, settings) {
    file_.flush();
    power_.emplace(
        [this](const std::string& rail, std::uint64_t time, double watts) { file_.add_power(0, rail, time, watts); });
    subscription_.begin();
    pump_.emplace([this] {
        {
            const auto guard = hold_sinks();
            sink_.draw_old_frames();
        }
        file_.flush();
    });
}

LiveTrace::~LiveTrace() {
    finish();
}

void LiveTrace::end_frames() {
    collect_finished_commands();
    drain_own_journal();
    const auto guard = hold_sinks();
    sink_.draw_all_frames();
}

void LiveTrace::add_span(const std::string& name, std::uint64_t from) {
    const std::uint64_t to = steady_ns();
    end_frames();
    {
        const auto guard = hold_sinks();
        sink_.draw_span(name, from, to);
    }
    file_.flush();
}

bool LiveTrace::finish(bool complete) {
    if (!pump_) {
        return true;
    }
    pump_.reset();
    power_.reset();
    subscription_.end();
    sink_.draw_all_frames();
    remarks_ = file_.remarks();
    return file_.finish(complete);
}

} // namespace clgauge::detail
