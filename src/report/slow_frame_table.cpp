#include "report/slow_frame_table.hpp"

#include "results/text.hpp"

namespace clgauge::detail {
namespace {

std::string slow_stage_text(const SlowFrame& frame) {
    const char* const part = frame.part == Subject::stage_host     ? " on the host"
                             : frame.part == Subject::stage_device ? " on the device"
                                                                   : ", waiting";
    return printable(frame.stage) + part;
}

} // namespace

Table slow_frame_table(const TestResult& test) {
    const Measurement* const latency = test.total_of(Subject::frame_latency);
    if (latency == nullptr || !shows_numbers(test)) {
        return {};
    }
    constexpr auto left = Grid::Align::left;
    Table table{Grid{
        {{"frame id", left}, {"began at"}, {"latency"}, {"slowed by", left}, {"which took"}, {"usually"}, {"", left}}}};
    const auto text = [](std::uint64_t ns) { return time_text(static_cast<double>(ns)); };
    const std::uint64_t deadline = latency->details().deadline.value_or(UINT64_MAX);
    for (const SlowFrame& frame : latency->details().slowest_frames) {
        const bool has_cause = !frame.stage.empty();
        table.grid.add({std::to_string(frame.id), text(frame.begin_ns), text(frame.latency_ns),
                        has_cause ? slow_stage_text(frame) : "", has_cause ? text(frame.stage_ns) : "",
                        has_cause ? text(frame.usual_ns) : "", frame.latency_ns > deadline ? "missed" : ""},
                       frame.latency_ns > deadline ? Tone::bad : Tone::plain);
    }
    return table;
}

} // namespace clgauge::detail
