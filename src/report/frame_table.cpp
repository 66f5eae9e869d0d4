// The table of frames: their latency, and the times of each stage.
#include "report/table_model.hpp"
#include "results/text.hpp"

namespace clgauge::detail {
namespace {

std::vector<Phrase> frame_summary(const TestResult& test, const Measurement& latency) {
    const auto amount = [](const Measurement& measurement, const char* unit) {
        return (measurement.details().partial ? ">" : "") + amount_text(measurement.mean(), unit);
    };
    std::vector<Phrase> summary;
    if (const Measurement* const rate = test.total_of(Subject::frame_rate)) {
        summary.push_back({amount(*rate, "frames/s")});
    }
    if (const Measurement* const lost = test.total_of(Subject::frames_lost)) {
        summary.push_back({amount_text(lost->mean(), "") + " lost", lost->max() > 0 ? Tone::warning : Tone::plain});
    }
    const std::optional<std::uint64_t> deadline = latency.details().deadline;
    if (const Measurement* const missed = test.total_of(Subject::frames_missed); missed != nullptr && deadline) {
        summary.push_back(
            {amount(*missed, "") + " missed the deadline of " + amount_text(static_cast<double>(*deadline)),
             missed->max() > 0 ? Tone::bad : Tone::plain});
    }
    if (const Measurement* const energy = test.total_of(Subject::frame_energy)) {
        const std::string margin = margin_text(*energy);
        summary.push_back({amount(*energy, "J") + " a frame" + (margin.empty() ? "" : " (±" + margin + ")")});
    }
    return summary;
}

} // namespace

Table frame_table(const TestResult& test, const TableStyle& style) {
    const Measurement* const latency = test.total_of(Subject::frame_latency);
    if (latency == nullptr) {
        return {};
    }
    constexpr auto left = Grid::Align::left;
    Table table{
        Grid{{{"", left, 14, 40}, {"", left}, {"frames"}, {"mean"}, {"RMS"}, {"median"}, {"p99"}, {"max"}, {"", left}}},
        frame_summary(test, *latency)};
    using Keyed = MeasurementsMap::Entries::value_type;
    const auto add = [&](std::size_t depth, const std::string& label, const char* part, const Keyed& entry) {
        const Measurement& times = entry.second;
        const auto text = [&](Number ns) { return figure_text(test, entry.first, times, ns.as<double>(), style); };
        table.grid.add({label, part, count_text(times.count()), text(times.mean()), text(times.rms()),
                        text(times.median()), text(times.quantile(0.99)), text(times.max()),
                        times.details().partial ? "partial" : ""},
                       Tone::plain, depth);
    };
    std::map<std::pair<std::uint32_t, Subject>, const Keyed*> stages;
    for (const Keyed& entry : test.measurements) {
        const Details& details = entry.second.details();
        const bool is_stage = details.subject == Subject::stage_host || details.subject == Subject::stage_device ||
                              (details.subject == Subject::stage_waiting && entry.second.max() != 0);
        if (&entry.second == latency) {
            add(0, "frame latency", "", entry);
            table.curves.push_back({"worst latency", entry.first});
        } else if (is_stage && details.order) {
            stages[{*details.order, details.subject}] = &entry;
        }
    }
    std::optional<std::uint32_t> last_stage;
    for (const auto& [place, entry] : stages) {
        const auto [order, subject] = place;
        const Measurement& times = entry->second;
        const char* const part = subject == Subject::stage_host     ? "host"
                                 : subject == Subject::stage_device ? "device"
                                                                    : "waiting";
        add(1, std::exchange(last_stage, order) == order ? "" : printable(times.details().name), part, *entry);
        table.bars.push_back({times.details().name, part, subject, 0, times.median().as<double>(), mark_of(times)});
    }
    return table;
}

} // namespace clgauge::detail
