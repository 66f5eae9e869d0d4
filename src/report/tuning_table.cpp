#include "report/tuning_table.hpp"

#include "os/strings.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::array invalidity_words{"",          "did not build",       "failed to run",
                                      "timed out", "gave a wrong result", "did not fit"};

std::string factor_text(double ratio, int digits) {
    return ratio >= 100 ? fmt::format("{:.0f}", ratio) : fmt::format("{:#.{}g}", ratio, digits);
}

std::string speed_up_text(std::optional<double> reference, std::optional<double> own) {
    return reference.value_or(0) <= 0 || own.value_or(0) <= 0 ? "" : factor_text(*reference / *own, 3) + "×";
}

std::string first_line_of(const std::string& text) {
    return shortened(printable(text.substr(0, text.find('\n'))), 100);
}

Grid trial_grid(const std::string& heading, const SearchRecord& record) {
    return Grid{
        {{heading, Grid::Align::left, 22}, {printable(record.objective)}, {"speed-up"}, {"", Grid::Align::left}}};
}

/// Stored results have their tunables in order of name. The page uses that order, so that a run and its file give the
/// same page.
std::string point_label(const Parameters& point, const TableStyle& style) {
    Parameters ordered;
    for (const auto& entry : point) {
        const auto comes_before = [&](const auto& other) { return !style.for_page || other.first < entry.first; };
        ordered.insert(std::partition_point(ordered.begin(), ordered.end(), comes_before), entry);
    }
    return point_text(ordered);
}

std::vector<std::string> trial_cells(const SearchRecord& record, const Trial& trial, const std::string& remark,
                                     const TableStyle& style) {
    return {point_label(trial.point, style), trial.value ? objective_text(*trial.value, record.unit) : "failed",
            speed_up_text(record.untuned ? record.untuned->cost() : std::nullopt, trial.cost()), remark};
}

/// Returns a line for each way in which trials failed, with the first point that failed in that way, unless the
/// test's errors have its reason already.
std::vector<std::string> failure_captions(const SearchRecord& record, const std::vector<std::string>& errors,
                                          const TableStyle& style) {
    std::vector<std::string> captions;
    for (std::size_t kind = 1; kind < invalidity_words.size(); ++kind) {
        const Trial* first = nullptr;
        std::uint64_t count = 0;
        for (const Trial& trial : record.trials) {
            if (trial.invalidity == static_cast<Invalidity>(kind) && count++ == 0) {
                first = &trial;
            }
        }
        if (first != nullptr) {
            const bool is_told = std::any_of(errors.begin(), errors.end(),
                                             [&](const std::string& error) { return ends_with(error, first->reason); });
            const std::string example =
                fmt::format(", such as {}: {}", point_label(first->point, style), first_line_of(first->reason));
            captions.push_back(
                fmt::format("{} {}{}", counted(count, "point"), invalidity_words[kind], is_told ? "" : example));
        }
    }
    return captions;
}

/// The rows name all finalists that are ruled out, so the reasons of the first few are enough.
std::vector<std::string> finalist_captions(const SearchRecord& record, const TableStyle& style) {
    constexpr std::size_t most_captions = 4;
    std::vector<std::string> captions;
    for (const Trial& finalist : record.finalists) {
        if (!finalist.reason.empty() && captions.size() < most_captions) {
            captions.push_back(
                fmt::format("{} is ruled out: {}", point_label(finalist.point, style),
                            finalist.value ? printable(finalist.reason) : first_line_of(finalist.reason)));
        }
    }
    return captions;
}

Phrase paired_test_phrase(const SpeedUp& speed_up, bool has_won, const TableStyle& style) {
    const std::string point = point_label(speed_up.point, style);
    const std::string figures = fmt::format("{}× (95% interval {} to {}, from {} of fresh runs)",
                                            factor_text(speed_up.ratio, 4), factor_text(speed_up.interval.low, 4),
                                            factor_text(speed_up.interval.high, 4), counted(speed_up.pairs, "pair"));
    return {has_won ? fmt::format("{} beats the default: {}", point, figures)
                    : fmt::format("the default stays, since {} was not shown to beat it: {}", point, figures)};
}

} // namespace

std::string point_text(const Parameters& point) {
    std::string text;
    for (const auto& [name, value] : point) {
        text.append(text.empty() ? "" : " ").append(name).append("=").append(value_text(value));
    }
    return printable(text);
}

std::string objective_text(double value, const std::string& unit) {
    return unit.empty() ? fmt::format("{:.6g}", value) : amount_text(value, unit);
}

Table standings_table(const TestResult& test) {
    std::multimap<std::pair<bool, std::optional<double>>, const Standing*> ranked;
    for (const Standing& standing : test.standings) {
        ranked.emplace(std::pair{!standing.passed, standing.wall_ns}, &standing);
    }
    constexpr auto left = Grid::Align::left;
    Table table{Grid{{{"compared", left, 22, 48}, {"total"}, {"kernels"}, {"speed-up"}, {"", left}}}};
    for (const auto& entry : ranked) {
        const Standing& own = *entry.second;
        const Standing& reference = test.standings.front();
        const char* const remark = !own.passed ? "failed" : own.name == reference.name ? "reference" : "";
        table.grid.add({printable(own.name), own.wall_ns ? time_text(*own.wall_ns) : "",
                        own.kernel_ns ? time_text(*own.kernel_ns) : "", speed_up_text(reference.wall_ns, own.wall_ns),
                        remark},
                       own.passed ? Tone::plain : Tone::bad);
    }
    return table;
}

Table search_table(const TestResult& test, const TableStyle& style) {
    if (!test.search) {
        return test.tuned.empty() ? Table{} : Table{{}, {}, {"with " + point_label(test.tuned, style)}};
    }
    const SearchRecord& record = *test.search;
    const std::string heading = (test.standings.size() > 1 ? "'" + printable(test.standings.back().name) + "' " : "") +
                                "tuned in " + counted(record.evaluations, "evaluation") +
                                (record.resumed != 0 ? ", resumed" : "");
    Table table{trial_grid(heading, record), {}, failure_captions(record, test.errors, style)};
    bool has_best = false;
    bool has_default = false;
    const auto add = [&](const Trial& trial) {
        const bool is_best = record.best && trial.point == record.best->point;
        const bool is_default = record.untuned && trial.point == record.untuned->point;
        const bool is_ruled_out = trial.value && !trial.reason.empty();
        const char* const standing = is_best ? "best" : is_ruled_out ? "ruled out" : "";
        std::vector<std::string> cells =
            trial_cells(record, trial, join_present({standing, is_default ? "default" : ""}, ", "), style);
        if (is_ruled_out) {
            cells[2].clear();
        } else if (record.speed_up &&
                   !is_default) { // The other finalists did not take turns with the default's last runs.
            cells[2] = trial.point == record.speed_up->point ? speed_up_text(record.speed_up->ratio, 1) : "";
        }
        table.grid.add(std::move(cells), is_best ? Tone::good : Tone::plain);
        has_best = has_best || is_best;
        has_default = has_default || is_default;
    };
    std::for_each(record.finalists.begin(), record.finalists.end(), add);
    if (record.best && !has_best) {
        add(*record.best);
    }
    if (record.untuned && !has_default) {
        add(*record.untuned);
    }
    if (record.speed_up) {
        table.summary = {
            paired_test_phrase(*record.speed_up, record.best && record.best->point == record.speed_up->point, style)};
    }
    for (std::string& caption : finalist_captions(record, style)) {
        table.captions.push_back(std::move(caption));
    }
    if (record.best && record.best->rejected != 0) {
        table.captions.push_back(fmt::format("the driver rejected at least {} at every point, which counts as a probe",
                                             counted(record.best->rejected, "command")));
    }
    if (record.kept_preset) {
        table.captions.push_back(
            fmt::format("the presets keep {}, which this search did not beat. To drop it, delete its line there.",
                        point_label(*record.kept_preset, style)));
    }
    return table;
}

Table trials_table(const SearchRecord& record, const TableStyle& style) {
    Table table{trial_grid("point", record)};
    // The finals measure the default again, and differently. A trial is held against the default's own trial.
    const auto is_default = [&](const Trial& trial) { return record.untuned && trial.point == record.untuned->point; };
    const auto reference = std::find_if(record.trials.begin(), record.trials.end(), is_default);
    for (const Trial& trial : record.trials) {
        const char* const outcome =
            trial.cut_short ? "cut short" : invalidity_words[static_cast<std::size_t>(trial.invalidity)];
        const bool is_best = record.best && trial.point == record.best->point;
        const bool failed_later = record.untuned && !record.untuned->value && trial.value && is_default(trial);
        const std::string remark = join_present({is_best ? "best" : "", is_default(trial) ? "default" : "",
                                                 failed_later ? "failed in the finals" : "",
                                                 join_present({outcome, first_line_of(trial.reason)}, ": ")},
                                                ", ");
        std::vector<std::string> cells = trial_cells(record, trial, remark, style);
        cells[2] = reference != record.trials.end() ? speed_up_text(reference->cost(), trial.cost()) : "";
        table.grid.add(std::move(cells), is_best ? Tone::good : is_default(trial) ? Tone::strong : Tone::plain);
    }
    return table;
}

} // namespace clgauge::detail
