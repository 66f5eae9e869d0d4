#include "report/table.hpp"

#include "results/text.hpp"

#include <fmt/format.h>
#include <sstream>
#include <utility>

namespace clgauge::detail {
namespace {

std::string in_words(Status status) {
    std::string words = name_of(status);
    std::replace(words.begin(), words.end(), '_', ' ');
    return words;
}

Tone tone_of(Status status) {
    return is_failure(status) ? Tone::bad : status == Status::passed ? Tone::good : Tone::warning;
}

std::string heading_of(const TestResult& test, const TableModel& model, bool colour) {
    std::string right;
    for (const DeviceDescription& device : test.devices) {
        right = join_present({right, shortened(printable(device.name), 40)}, " · ");
    }
    right = join_present({right, model.facts}, " · ");
    const std::string name = printable(test.name);
    const bool shows_status =
        test.status != Status::passed || (test.iterations == 0 && !test.whole_program && !test.search);
    const std::string status = shows_status ? "  " + in_words(test.status) : "";
    const std::size_t width = std::max<std::size_t>(model.times.grid.width() + 2, 72);
    const std::size_t used = width_of(name) + status.size() + width_of(right);
    const std::string padding(right.empty() ? 0 : std::max(width, used + 3) - used, ' ');
    return painted(name, Tone::strong, colour) + painted(status, tone_of(test.status), colour) + padding +
           painted(right, Tone::faint, colour) + "\n";
}

std::string drawn(const Table& table, bool colour) {
    std::string text;
    for (const std::string& line : table.grid.lines(colour)) {
        text += "  " + line + "\n";
    }
    for (const Phrase& phrase : table.summary) {
        text += (&phrase == table.summary.data() ? "  " : " · ") + painted(phrase.text, phrase.tone, colour);
    }
    text += table.summary.empty() ? "" : "\n";
    for (const std::string& caption : table.captions) {
        text += "  " + painted(caption, Tone::faint, colour) + "\n";
    }
    return text;
}

std::string drawn_loop(Table loop, bool colour) {
    if (loop.summary.empty()) {
        return "";
    }
    const std::string headline = drawn(Table{{}, std::exchange(loop.summary, {})}, colour);
    return "\n" + headline + drawn(loop, colour);
}

/// A message of several lines, such as a build log, keeps them.
std::string drawn(const Message& message, bool colour) {
    std::istringstream lines{message.text};
    std::string line;
    std::getline(lines, line);
    std::string text = "  " + painted(message.kind + ":", message.tone, colour) + " " + printable(line) + "\n";
    while (std::getline(lines, line)) {
        text += "    " + printable(line) + "\n";
    }
    return text;
}

/// Breaks the text between words.
std::string paragraph(const std::string& text, const std::string& indent, std::size_t width) {
    std::istringstream words{text};
    std::string lines;
    std::string line;
    for (std::string word; words >> word;) {
        if (!line.empty() && width_of(indent) + width_of(line) + 1 + width_of(word) > width) {
            lines += indent + std::exchange(line, {}) + "\n";
        }
        line += (line.empty() ? "" : " ") + word;
    }
    return lines + indent + line + "\n";
}

std::string drawn(const std::vector<AdviceCard>& cards, bool colour) {
    constexpr std::size_t width = 90;
    const std::string indent(5, ' ');
    std::string text;
    std::size_t rank = 0;
    for (const AdviceCard& card : cards) {
        const std::size_t used = indent.size() + width_of(card.headline) + width_of(card.rule);
        text += fmt::format("\n{:>3}  {}{:{}}{}\n", ++rank, painted(card.headline, Tone::strong, colour), "",
                            std::max(width, used + 2) - used, painted(card.rule, Tone::faint, colour));
        text += paragraph(card.message, indent, width);
        for (const std::string& site : card.sites) {
            text += fmt::format("{}  {}\n", indent, site);
        }
    }
    return text;
}

} // namespace

std::string table_of(const TestResult& test, const TableStyle& style) {
    const TableModel model = table_model(test, style);
    const bool colour = style.colour;
    std::string text = heading_of(test, model, colour) + drawn(model.times, colour) + drawn(model.frames, colour) +
                       drawn(model.power, colour) + drawn_loop(model.loop, colour);
    for (const Message& message : model.messages) {
        text += drawn(message, colour);
    }
    text += drawn(model.advice, colour);
    text += model.verdict.empty() ? "" : "  " + painted(model.verdict, Tone::strong, colour) + "\n";
    text += (test.search && test.iterations != 0 ? "\n" : "") + drawn(model.search, colour);
    return text + (test.standings.empty() ? "" : "\n") + drawn(model.standings, colour) + "\n";
}

std::string summary_of(const StatusCounts& counts, const std::vector<std::string>& failures, bool complete,
                       const TableStyle& style) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const auto status = static_cast<Status>(i);
        if (counts[i] != 0) {
            parts.push_back(painted(count_text(counts[i]) + " " + in_words(status), tone_of(status), style.colour));
        }
    }
    if (!complete) {
        parts.push_back(painted("incomplete: the run had not reached its end", Tone::warning, style.colour));
    }
    std::string text = parts.empty() ? "" : join_present(parts, ", ") + "\n";
    for (std::size_t i = 0; i < std::min<std::size_t>(failures.size(), 20); ++i) {
        text += "  " + painted(printable(failures[i]), Tone::bad, style.colour) + "\n";
    }
    return text;
}

} // namespace clgauge::detail
