#include "python/notebook.hpp"

#include "report/table_model.hpp"
#include "results/text.hpp"

#include <clgauge/dataset.hpp>

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// A notebook would also take the text between two dollars for a formula, unless an element parts them.
std::string as_html(const std::string& text) {
    std::string html;
    for (const char letter : valid_utf8(text)) {
        html += letter == '<'   ? "&lt;"
                : letter == '&' ? "&amp;"
                : letter == '$' ? "<span>$</span>"
                                : std::string(1, letter);
    }
    return html;
}

std::string html_paragraph(const std::string& text, const char* style = "") {
    return text.empty() ? "" : fmt::format(R"(<p style="margin:4px 0;{}">{}</p>)", style, as_html(text));
}

constexpr const char* faint_style = "opacity:.65";

std::string html_grid(const Grid& grid) {
    const auto is_used = [&](std::size_t column) {
        return std::any_of(grid.rows().begin(), grid.rows().end(), [&](const Grid::Row& row) {
            return column < row.cells.size() && !row.cells[column].empty();
        });
    };
    const auto line = [&](const char* tag, const Grid::Row& row) {
        std::string cells;
        for (std::size_t i = 0; i < grid.columns().size(); ++i) {
            if (is_used(i)) {
                cells +=
                    fmt::format(R"(<{0} style="text-align:{1};padding:2px 8px 2px {2}px;white-space:nowrap">{3}</{0}>)",
                                tag, grid.columns()[i].align == Grid::Align::left ? "left" : "right",
                                8 + (i == 0 ? 16 * row.depth : 0), as_html(i < row.cells.size() ? row.cells[i] : ""));
            }
        }
        return fmt::format(R"(<tr style="{}">{}</tr>)", row.tone == Tone::faint ? faint_style : "", cells);
    };
    Grid::Row titles;
    for (const Grid::Column& column : grid.columns()) {
        titles.cells.push_back(column.title);
    }
    std::string body;
    for (const Grid::Row& row : grid.rows()) {
        body += line("td", row);
    }
    return body.empty() ? ""
                        : fmt::format("<table><thead>{}</thead><tbody>{}</tbody></table>", line("th", titles), body);
}

std::string html_table(const Table& table) {
    std::vector<std::string> phrases;
    phrases.reserve(table.summary.size());
    for (const Phrase& phrase : table.summary) {
        phrases.push_back(phrase.text);
    }
    return html_paragraph(join_present(phrases, " · ")) + html_grid(table.grid) +
           html_paragraph(join_present(table.captions, " "), faint_style);
}

} // namespace

std::string notebook_html(const TestResult& test) {
    const TableModel model = table_model(test, {});
    std::vector<std::string> heading{test.name, test.status != Status::passed ? name_of(test.status) : ""};
    for (const DeviceDescription& device : test.devices) {
        heading.push_back(device.name);
    }
    std::string html = html_paragraph(join_present(joined(heading, {model.facts}), " · "), "font-weight:600");
    for (const Table* const table :
         {&model.times, &model.frames, &model.power, &model.loop, &model.search, &model.standings}) {
        html += html_table(*table);
    }
    for (const Message& message : model.messages) {
        html += html_paragraph(message.kind + ": " + message.text, "white-space:pre-wrap");
    }
    for (const AdviceCard& card : model.advice) {
        html += html_paragraph(card.rule + ": " + card.headline, "font-weight:600") + html_paragraph(card.message) +
                html_paragraph(join_present(card.sites, ", "), faint_style);
    }
    return "<div>" + html + html_paragraph(model.verdict) + "</div>";
}

std::string preformatted_html(const std::string& text) {
    return "<pre>" + as_html(text) + "</pre>";
}

} // namespace clgauge::detail
