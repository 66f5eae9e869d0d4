// The model of a test's tables: which rows there are, in what order, and what each cell says.
// The terminal (table.cpp) and the page (html.cpp) only draw it.
#pragma once

#include "report/grid.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

struct TableStyle {
    bool colour = false;
    bool everything = false; ///< Every kernel, shape and function has a row.
    bool remarks = true;     ///< Notes and infos are shown.
    bool warnings = true;
    bool for_page = false; ///< The model also has hidden rows and trials, and every time is scaled to fit.
};

struct Phrase {
    std::string text;
    Tone tone = Tone::plain;
};

/// An error, a warning or the like.
struct Message {
    std::string kind;
    Tone tone = Tone::plain;
    std::string text;
};

/// One bar of the chart that the page draws over a table.
struct Bar {
    std::string group; ///< The bars of one group share a line of the chart.
    std::string label;
    Subject subject = Subject::other;
    std::size_t shade = 0; ///< This tells apart the bars of one subject.
    double ns = 0;
    std::string mark = {};
};

/// One line of the chart that the page draws over a table. Its points are the series of the measurement at `key`.
struct Curve {
    std::string label;
    std::string key;
};

struct Table {
    Grid grid;
    std::vector<Phrase> summary = {};       ///< These share one line under the grid.
    std::vector<std::string> captions = {}; ///< Each of these has a faint line under the summary.
    std::vector<Bar> bars = {};
    std::vector<Curve> curves = {};
};

struct AdviceCard {
    std::string headline; ///< It states the saving.
    std::string rule;
    std::string message;
    std::vector<std::string> sites = {};
};

/// A table is empty if the test has nothing for it.
struct TableModel {
    std::string facts; ///< This says how the test was sampled, such as "40 iterations · within 1%".
    Table times;
    Table loop;
    Table frames;
    Table power;
    Table search;
    Table trials;
    Table standings;
    std::vector<Message> messages;
    std::vector<AdviceCard> advice;
    std::string verdict; ///< This is the last line. It points to `clgauge advise`, or says that this found nothing.
};

TableModel table_model(const TestResult& test, const TableStyle& style);

/// Totals come first, and the slowest part comes first under each.
Table time_table(const TestResult& test, const TableStyle& style);
/// Its summary stands above its grid.
Table loop_table(const TestResult& test, const TableStyle& style);
std::vector<AdviceCard> advice_cards(const TestResult& test, const TableStyle& style);
std::string verdict_on(const TestResult& test);
Table frame_table(const TestResult& test, const TableStyle& style);
Table power_table(const TestResult& test);

/// A case that failed shows no numbers, but a whole program shows them however it ended.
bool shows_numbers(const TestResult& test);

/// Returns a value in the measurement's unit as text. On a terminal, a time has the unit that its instrument asked for.
std::string figure_text(const TestResult& test, const std::string& key, const Measurement& measurement, double value,
                        const TableStyle& style);

/// Returns "~" for an estimate, ">" for a total that lacks something, and otherwise "".
const char* mark_of(const Measurement& measurement);

/// Returns how far the median's 95% interval reaches from it, such as "0.8%", or "" if that is not known.
std::string reach_text(const Measurement& measurement);

/// Returns the margin as a share of the sum, such as "2.0%", or "" if that is not known.
std::string margin_text(const Measurement& measurement);

/// Joins the parts that are not empty.
std::string join_present(const std::vector<std::string>& parts, const char* separator);

} // namespace clgauge::detail
