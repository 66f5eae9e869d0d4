// The table of a program's loop: when it began, and where the time of one repeat goes.
#include "report/table_model.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string loop_headline(const Loop& loop) {
    const std::string launches = count_text(loop.launches) + (loop.launches == 1 ? " launch" : " launches");
    return fmt::format("{} {}, then {}{} repeats of {}, each with {}",
                       loop.start_skipped ? "first seen at" : "start-up",
                       amount_text(static_cast<double>(loop.start_ns)), loop.repeats_estimated ? "~" : "",
                       count_text(loop.repeats), amount_text(static_cast<double>(loop.period_ns)),
                       join_present({loop.launches != 0 ? launches : "",
                                     loop.transfers != 0 ? counted(loop.transfers, "transfer") : ""},
                                    " and "));
}

std::vector<std::string> loop_captions(const TestResult& test, const Loop& loop) {
    std::vector<std::string> captions;
    const auto span = static_cast<double>(loop.end_ns - std::min(loop.start_ns, loop.end_ns));
    const double mean = span / static_cast<double>(std::max<std::uint64_t>(loop.repeats, 1));
    if (mean > 1.25 * static_cast<double>(loop.period_ns)) {
        captions.push_back("This is the median repeat. Slower ones raise the mean to " + amount_text(mean) + ".");
    }
    if (const Measurement* const overhead = test.total_of(Subject::overhead);
        overhead != nullptr && overhead->mean() >= span / 100) {
        captions.push_back("These times include clgauge's timing, which cost about " + amount_text(overhead->mean()) +
                           " in the whole run.");
    }
    return captions;
}

} // namespace

Table loop_table(const TestResult& test, const TableStyle& style) {
    if (!test.loop) {
        return {};
    }
    const Loop& loop = *test.loop;
    constexpr auto left = Grid::Align::left;
    Table table{
        Grid{{{"in one repeat", left, 22, 48}, {"calls"}, {"time", Grid::Align::right, 9}, {"share"}, {"", left}}},
        {{loop_headline(loop)}},
        loop_captions(test, loop)};
    const auto add = [&](const std::string& label, Subject subject, std::uint64_t calls,
                         std::uint64_t ns) -> Grid::Row& {
        const double share = static_cast<double>(ns) / static_cast<double>(std::max<std::uint64_t>(loop.period_ns, 1));
        Grid::Row& row =
            table.grid.add({printable(label), calls != 0 ? count_text(calls) : "",
                            (loop.times_estimated ? "~" : "") + time_text(static_cast<double>(ns)), percent_text(share),
                            share >= 1.05 ? "these ran side by side" : ""},
                           Tone::plain, subject == Subject::kernel || subject == Subject::device_idle ? 1 : 0);
        row.subject = subject;
        row.share = share;
        return row;
    };
    if (loop.kernels_ns && loop.launches != 0) {
        add("kernels", Subject::all_kernels, loop.launches, *loop.kernels_ns);
    }
    constexpr std::size_t most = 5;
    const bool is_cut = !style.everything && loop.kernels.size() > most + 1;
    LoopKernel rest;
    for (std::size_t i = 0; i < loop.kernels.size(); ++i) {
        const LoopKernel& kernel = loop.kernels[i];
        const bool is_hidden = is_cut && i >= most;
        if (is_hidden) {
            rest.calls += kernel.calls;
            rest.ns += kernel.ns;
        }
        if (!is_hidden || style.for_page) {
            add(kernel.name, Subject::kernel, kernel.calls, kernel.ns).fold =
                is_hidden ? Grid::Fold::hidden : Grid::Fold::none;
        }
    }
    if (is_cut) {
        Grid::Row& row =
            add(std::to_string(loop.kernels.size() - most) + " more", Subject::kernel, rest.calls, rest.ns);
        row.tone = Tone::faint;
        row.fold = Grid::Fold::summary;
    }
    if (loop.transfers_ns && loop.transfers != 0) {
        add("transfers", Subject::all_transfers, loop.transfers, *loop.transfers_ns);
    }
    if (!loop.busy_ns) {
        return table;
    }
    std::uint64_t idle = loop.period_ns - std::min(loop.period_ns, *loop.busy_ns);
    add("device idle", Subject::other, 0, idle);
    std::multimap<std::uint64_t, std::string, std::greater<>> causes;
    for (const auto& [cause, ns] : loop.idle_ns) {
        causes.emplace(ns, cause);
        idle -= std::min(idle, ns);
    }
    for (const auto& [ns, cause] : causes) {
        if (style.everything || 200 * ns >= loop.period_ns) {
            add(cause, Subject::device_idle, 0, ns);
        }
    }
    if (!causes.empty() && 200 * idle >= loop.period_ns) {
        add("clgauge's timing", Subject::device_idle, 0, idle).tone = Tone::faint;
    }
    return table;
}

} // namespace clgauge::detail
