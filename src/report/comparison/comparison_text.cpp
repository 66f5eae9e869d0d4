#include "report/comparison/comparison_text.hpp"

#include "report/grid.hpp"
#include "results/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace clgauge::detail {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array tones{Tone::bad, Tone::good, Tone::warning, Tone::plain};
constexpr std::array absence_words{"failed", "missing", "added", "failed on the old side"};
constexpr std::array statistic_words{"", " in the mean", " in the mean of all runs"};
constexpr std::size_t most_named = 5;

/// Returns the cells of the columns old, new, ratio, interval, runs and verdict.
Cells cells_of(const Comparison& comparison, const CaseComparison& compared, const Judgement& judgement) {
    const auto amount = [&](double value) {
        return judgement.unit == "ns" ? time_text(value) : quantity_text(value, judgement.unit);
    };
    return {amount(judgement.before),
            amount(judgement.after),
            judgement.ratio ? fmt::format("{:.3f}", *judgement.ratio) : "",
            judgement.interval ? fmt::format("{:.3f} to {:.3f}", judgement.interval->low, judgement.interval->high)
                               : "",
            comparison.is_paired ? count_text(compared.new_runs)
                                 : fmt::format("{} + {}", compared.old_runs, compared.new_runs),
            verdict_names[static_cast<std::size_t>(judgement.verdict)] +
                std::string{statistic_words[static_cast<std::size_t>(judgement.statistic)]} +
                std::string{judgement.more_is_better ? " (more is better)" : ""} +
                (judgement.reason.empty() ? "" : ": " + printable(judgement.reason))};
}

/// Returns the cases with the gravest verdict first.
std::vector<const CaseComparison*> gravest_first(const Comparison& comparison) {
    std::vector<const CaseComparison*> cases;
    cases.reserve(comparison.cases.size());
    for (const CaseComparison& compared : comparison.cases) {
        cases.push_back(&compared);
    }
    std::stable_sort(cases.begin(), cases.end(),
                     [](const auto* a, const auto* b) { return a->verdict() < b->verdict(); });
    return cases;
}

std::string summary_of(const Comparison& comparison, bool colour) {
    Cells parts;
    for (std::size_t i = 0; i < verdict_names.size(); ++i) {
        const auto is_so = [&](const CaseComparison& compared) {
            return compared.verdict() == static_cast<Verdict>(i);
        };
        if (const auto count = std::count_if(comparison.cases.begin(), comparison.cases.end(), is_so)) {
            parts.push_back(painted(fmt::format("{} {}", count, verdict_names[i]), tones[i], colour));
        }
    }
    for (std::size_t i = 0; i < absence_words.size(); ++i) {
        const auto is_so = [&](const Unmatched& alone) { return alone.absence == static_cast<Absence>(i); };
        if (const auto count = std::count_if(comparison.unmatched.begin(), comparison.unmatched.end(), is_so)) {
            parts.push_back(
                painted(fmt::format("{} {}", count, absence_words[i]), i == 0 ? Tone::bad : Tone::warning, colour));
        }
    }
    return fmt::format("{} (threshold {:g}%)", fmt::join(parts, ", "), comparison.threshold * 100);
}

const char* meaning_of_ratio(const Comparison& comparison) {
    return comparison.is_paired
               ? "The ratio is the median of the pairs' own ratios, so it can differ from new ÷ old."
               : "The ratio is the median over all pairs of an old and a new run, so it can differ from new ÷ old.";
}

template <typename Quote>
std::string names_of(const Doubt& doubt, Quote quote) {
    Cells names;
    for (std::size_t i = 0; i < std::min(doubt.cases.size(), most_named); ++i) {
        names.push_back(quote(doubt.cases[i]));
    }
    const std::size_t others = doubt.cases.size() - names.size();
    return fmt::format("{}{}", fmt::join(names, ", "), others != 0 ? fmt::format(" and {} more", others) : "");
}

/// Returns the text as a Markdown code span, in which nothing is markup, a link or a mention.
std::string code_span(const std::string& text, bool in_table = false) {
    std::string inside;
    for (const char letter : printable(text)) {
        inside += letter == '|' && in_table ? "\\|" : std::string(1, letter);
    }
    std::string fence = "`";
    while (inside.find(fence) != std::string::npos) {
        fence += '`';
    }
    const char* const padding = fence.size() > 1 || inside.empty() ? " " : "";
    return fence + padding + inside + padding + fence;
}

std::string markdown_text(const std::string& text) {
    std::string escaped;
    for (const char letter : printable(text)) {
        // Mentions and links are found after escapes are undone, so those are broken by a space of no width.
        const bool links = std::string_view{"@#/"}.find(letter) != std::string_view::npos;
        const bool is_markup = std::string_view{"\\`*_[]<>|&~$#!"}.find(letter) != std::string_view::npos;
        escaped.append(is_markup ? "\\" : "").append(1, letter).append(links ? "&#8203;" : "");
    }
    return escaped;
}

std::string markdown_rows(const Comparison& comparison, const std::vector<const CaseComparison*>& cases) {
    std::string text = fmt::format(
        "| Case | Of | Old | New | Ratio | 95% interval | {} | Verdict |\n|---|---|--:|--:|--:|--:|--:|---|\n",
        comparison.is_paired ? "Pairs" : "Runs");
    std::string changes;
    for (const CaseComparison* compared : cases) {
        for (const Judgement& judgement : compared->keys) {
            Cells cells = cells_of(comparison, *compared, judgement);
            std::transform(cells.begin(), cells.end(), cells.begin(), markdown_text);
            cells.back() = judgement.verdict <= Verdict::faster ? "**" + cells.back() + "**" : cells.back();
            text += fmt::format("| {} | {} | {} |\n",
                                &judgement == compared->keys.data() ? code_span(compared->name, true) : "",
                                markdown_text(judgement.label), fmt::join(cells, " | "));
        }
        for (const std::string& change : compared->changes) {
            changes += fmt::format("- {}: {}\n", code_span(compared->name), markdown_text(change));
        }
    }
    return text + "\n" + changes + (changes.empty() ? "" : "\n");
}

} // namespace

std::string doubts_line(const Comparison& comparison, bool colour) {
    std::string line;
    for (const Doubt& doubt : comparison.doubts) {
        line += fmt::format(" {}: {}", names_of(doubt, [](const std::string& name) { return "'" + name + "'"; }),
                            doubt.reason);
    }
    return line.empty() ? "" : painted("not cleared:", Tone::bad, colour) + printable(line) + "\n";
}

std::string comparison_table(const Comparison& comparison, bool colour) {
    constexpr auto left = Grid::Align::left;
    Grid grid{{{"", left, 0, 60},
               {"", left, 0, 40},
               {"old"},
               {"new"},
               {"ratio"},
               {"95% interval"},
               {comparison.is_paired ? "pairs" : "runs"},
               {"verdict", left}}};
    std::map<std::size_t, std::string> changes_after_line;
    for (const CaseComparison* compared : gravest_first(comparison)) {
        const std::string name = printable(compared->name);
        for (const Judgement& judgement : compared->keys) {
            Cells cells = cells_of(comparison, *compared, judgement);
            cells.insert(cells.begin(), {&judgement == compared->keys.data() ? name : "", printable(judgement.label)});
            grid.add(std::move(cells), tones[static_cast<std::size_t>(judgement.verdict)]);
        }
        if (compared->keys.empty()) {
            grid.add({name, "", "", "", "", "", "", "inconclusive: nothing to judge"}, Tone::warning);
        }
        for (const std::string& change : compared->changes) {
            changes_after_line[grid.rows().size()] += "  " + printable(change) + "\n";
        }
    }
    std::string text =
        painted(fmt::format("old: {}\nnew: {}", printable(comparison.old_side), printable(comparison.new_side)),
                Tone::faint, colour) +
        "\n\n";
    const Cells lines = grid.lines(colour);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        text += lines[i] + "\n" + changes_after_line[i];
    }
    text += lines.empty() ? "" : "\n" + painted(meaning_of_ratio(comparison), Tone::faint, colour) + "\n";
    for (const Unmatched& alone : comparison.unmatched) {
        text += painted(absence_words[static_cast<std::size_t>(alone.absence)] + std::string{":"},
                        alone.absence == Absence::failed ? Tone::bad : Tone::warning, colour) +
                " " + printable(alone.name + (alone.reason.empty() ? "" : " (" + alone.reason + ")")) + "\n";
    }
    for (const std::string& note : comparison.notes) {
        text += painted("note:", Tone::warning, colour) + " " + printable(note) + "\n";
    }
    // The last line is the one that explains the exit code.
    const std::string summary = summary_of(comparison, colour) + "\n";
    const std::string doubts = doubts_line(comparison, colour);
    return text + (comparison.has_regression() || comparison.has_failure() ? doubts + summary : summary + doubts);
}

std::string comparison_markdown(const Comparison& comparison) {
    std::string text = fmt::format("### clgauge: {}{}\n\nOld: {}  \nNew: {}\n\n", summary_of(comparison, false),
                                   comparison.doubts.empty() ? "" : ", not cleared", code_span(comparison.old_side),
                                   code_span(comparison.new_side));
    for (const Doubt& doubt : comparison.doubts) {
        text += fmt::format("> **Not cleared:** {}: {}\n\n",
                            names_of(doubt, [](const std::string& name) { return code_span(name); }),
                            markdown_text(doubt.reason));
    }
    for (const std::string& note : comparison.notes) {
        text += "> Note: " + markdown_text(note) + "\n\n";
    }
    std::array<std::vector<const CaseComparison*>, 2> groups;
    for (const CaseComparison* compared : gravest_first(comparison)) {
        groups[compared->verdict() == Verdict::same && compared->changes.empty() ? 1 : 0].push_back(compared);
    }
    text += groups[0].empty() ? "" : markdown_rows(comparison, groups[0]);
    for (const Unmatched& alone : comparison.unmatched) {
        text +=
            fmt::format("- **{}**: {}{}\n", absence_words[static_cast<std::size_t>(alone.absence)],
                        code_span(alone.name), alone.reason.empty() ? "" : " (" + markdown_text(alone.reason) + ")");
    }
    if (!groups[1].empty()) {
        text += fmt::format("{}<details><summary>{} the same</summary>\n\n{}</details>\n",
                            comparison.unmatched.empty() ? "" : "\n", counted(groups[1].size(), "case"),
                            markdown_rows(comparison, groups[1]));
    }
    return comparison.cases.empty() ? text : fmt::format("{}\n<sub>{}</sub>\n", text, meaning_of_ratio(comparison));
}

} // namespace clgauge::detail
