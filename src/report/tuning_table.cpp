#include "report/tuning_table.hpp"

#include "report/grid.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string speed_up_text(std::optional<double> reference, std::optional<double> own) {
    if (reference.value_or(0) <= 0 || own.value_or(0) <= 0) {
        return "";
    }
    const double ratio = *reference / *own;
    return ratio >= 100 ? fmt::format("{:.0f}×", ratio) : fmt::format("{:#.3g}×", ratio);
}

std::string first_line_of(const std::string& text) {
    return shortened(printable(text.substr(0, text.find('\n'))), 100);
}

/// A line for each way of failing, with its first point.
void add_failed_trials(std::vector<std::string>& lines, const SearchRecord& record, bool colour) {
    constexpr std::array words{"", "did not build", "failed to run", "timed out", "gave a wrong result", "did not fit"};
    for (std::size_t kind = 1; kind < words.size(); ++kind) {
        const auto is_such = [&](const Trial& trial) { return trial.invalidity == static_cast<Invalidity>(kind); };
        const auto first = std::find_if(record.trials.begin(), record.trials.end(), is_such);
        if (first != record.trials.end()) {
            const auto count = static_cast<std::uint64_t>(std::count_if(first, record.trials.end(), is_such));
            lines.push_back(painted(fmt::format("{} {}, such as {}: {}", counted(count, "point"), words[kind],
                                                point_text(first->point), first_line_of(first->reason)),
                                    Tone::faint, colour));
        }
    }
}

} // namespace

std::string point_text(const Parameters& point) {
    std::string text;
    for (const auto& [name, value] : point) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value_text(value));
    }
    return printable(text);
}

std::string objective_text(double value, const std::string& unit) {
    return unit.empty() ? fmt::format("{:.6g}", value) : amount_text(value, unit);
}

std::vector<std::string> standing_lines(const TestResult& test, bool colour) {
    if (test.standings.empty()) {
        return {};
    }
    const auto is_ahead = [](const Standing& a, const Standing& b) {
        return std::pair{!a.passed, a.wall_ns} < std::pair{!b.passed, b.wall_ns};
    };
    const Standing& reference = test.standings.front();
    std::vector<Standing> ranked = test.standings;
    std::stable_sort(ranked.begin(), ranked.end(), is_ahead);
    Grid grid{{{"compared", Grid::Align::left, 22}, {"total"}, {"kernels"}, {"speed-up"}, {"", Grid::Align::left}}};
    for (const Standing& own : ranked) {
        grid.add({shortened(printable(own.name), 48), own.wall_ns ? time_text(*own.wall_ns) : "",
                  own.kernel_ns ? time_text(*own.kernel_ns) : "", speed_up_text(reference.wall_ns, own.wall_ns),
                  !own.passed                  ? "failed"
                  : own.name == reference.name ? "reference"
                                               : ""},
                 own.passed ? Tone::plain : Tone::bad);
    }
    std::vector<std::string> lines = grid.lines(colour);
    lines.insert(lines.begin(), "");
    return lines;
}

std::vector<std::string> search_lines(const TestResult& test, bool colour) {
    if (!test.search) {
        return test.tuned.empty() ? std::vector<std::string>{}
                                  : std::vector{painted("with " + point_text(test.tuned), Tone::faint, colour)};
    }
    const SearchRecord& record = *test.search;
    std::vector<Trial> shown = record.finalists;
    for (const std::optional<Trial>& trial : {record.best, record.untuned}) {
        const auto is_it = [&](const Trial& other) { return other.point == trial->point; };
        if (trial && std::none_of(shown.begin(), shown.end(), is_it)) {
            shown.push_back(*trial);
        }
    }
    const std::string heading = (test.standings.size() > 1 ? "'" + printable(test.standings.back().name) + "' " : "") +
                                "tuned in " + counted(record.evaluations, "evaluation") +
                                (record.resumed != 0 ? ", resumed" : "");
    Grid grid{{{heading, Grid::Align::left, 22}, {printable(record.objective)}, {"speed-up"}, {"", Grid::Align::left}}};
    for (const Trial& trial : shown) {
        const bool is_best = record.best && trial.point == record.best->point;
        const bool is_default = record.untuned && trial.point == record.untuned->point;
        grid.add({point_text(trial.point), trial.value ? objective_text(*trial.value, record.unit) : "failed",
                  speed_up_text(record.untuned ? record.untuned->cost() : std::nullopt, trial.cost()),
                  is_best      ? (is_default ? "best, default" : "best")
                  : is_default ? "default"
                               : ""},
                 is_best ? Tone::good : Tone::plain);
    }
    std::vector<std::string> lines = shown.empty() ? std::vector<std::string>{} : grid.lines(colour);
    add_failed_trials(lines, record, colour);
    if (test.iterations != 0) {
        lines.insert(lines.begin(), "");
    }
    return lines;
}

} // namespace clgauge::detail
