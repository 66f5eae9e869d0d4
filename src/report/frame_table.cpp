#include "report/frame_table.hpp"

#include "report/grid.hpp"
#include "results/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

std::string summary_of(const TestResult& test, const Measurement& latency, bool colour) {
    std::vector<std::string> parts;
    const auto marked = [](const Measurement& measurement) { return measurement.details().partial ? ">" : ""; };
    if (const Measurement* const rate = test.total_of(Subject::frame_rate)) {
        parts.push_back(marked(*rate) + amount_text(rate->mean(), "frames/s"));
    }
    if (const Measurement* const lost = test.total_of(Subject::frames_lost)) {
        parts.push_back(
            painted(amount_text(lost->mean(), "") + " lost", lost->max() > 0 ? Tone::warning : Tone::plain, colour));
    }
    if (const Measurement* const missed = test.total_of(Subject::frames_missed);
        missed != nullptr && latency.details().deadline) {
        parts.push_back(
            painted(fmt::format("{}{} missed the deadline of {}", marked(*missed), amount_text(missed->mean(), ""),
                                amount_text(static_cast<double>(*latency.details().deadline))),
                    missed->max() > 0 ? Tone::bad : Tone::plain, colour));
    }
    if (const Measurement* const energy = test.total_of(Subject::frame_energy)) {
        parts.push_back(marked(*energy) + amount_text(energy->mean(), "J") + " a frame");
    }
    return fmt::format("{}", fmt::join(parts, " · "));
}

} // namespace

std::vector<std::string> frame_lines(const TestResult& test, bool colour) {
    const Measurement* const latency = test.total_of(Subject::frame_latency);
    if (latency == nullptr) {
        return {};
    }
    constexpr auto left = Grid::Align::left;
    Grid grid{{{"", left, 14}, {"", left}, {"frames"}, {"mean"}, {"RMS"}, {"median"}, {"p99"}, {"max"}, {"", left}}};
    const auto add = [&](const std::string& label, const char* part, const Measurement& times) {
        const auto text = [&](double ns) { return time_text(ns, test.unit_for("Frame/", times)); };
        grid.add({label, part, count_text(times.count()), text(times.mean()), text(times.rms()),
                  text(times.median().as<double>()), text(times.quantile(0.99).as<double>()),
                  text(times.max().as<double>()), times.details().partial ? "partial" : ""});
    };
    add("frame latency", "", *latency);
    std::map<std::pair<std::uint32_t, Subject>, const Measurement*> stages;
    for (const auto& [key, measurement] : test.measurements) {
        const Details& details = measurement.details();
        if (details.order && !(details.subject == Subject::stage_waiting && measurement.max() == 0)) {
            stages[{*details.order, details.subject}] = &measurement;
        }
    }
    std::optional<std::uint32_t> named;
    for (const auto& [place, times] : stages) {
        add(std::exchange(named, place.first) == place.first ? ""
                                                             : "  " + shortened(printable(times->details().name), 40),
            place.second == Subject::stage_host     ? "host"
            : place.second == Subject::stage_device ? "device"
                                                    : "waiting",
            *times);
    }
    std::vector<std::string> lines = grid.lines(colour);
    lines.push_back(summary_of(test, *latency, colour));
    return lines;
}

} // namespace clgauge::detail
