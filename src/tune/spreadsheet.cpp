#include "tune/spreadsheet.hpp"

#include "os/strings.hpp"
#include "results/text.hpp"

#include <clgauge/detail/spelling.hpp>
#include <clgauge/error.hpp>

#include <array>
#include <fmt/format.h>
#include <map>
#include <tuple>

namespace clgauge::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t most_cells = 16384; // as many as a spreadsheet has columns
constexpr std::size_t sampled_rows = 200;

bool has_number(const SheetRow& row) {
    return std::any_of(row.cells.begin(), row.cells.end(),
                       [](const std::string& cell) { return NumberReadings{cell}.is_number(); });
}

std::size_t filled_cells(const SheetRow& row) {
    return row.cells.size() - static_cast<std::size_t>(std::count(row.cells.begin(), row.cells.end(), ""));
}

/// The first row with a number that is as wide as most such rows, so not a note like `Runs,32` above the header.
std::vector<SheetRow>::const_iterator first_of_table(const std::vector<SheetRow>& rows) {
    std::map<std::size_t, std::size_t> rows_of_width;
    std::pair<std::size_t, std::size_t> commonest;
    for (const SheetRow& row : rows) {
        if (has_number(row)) {
            commonest = std::max(commonest, {++rows_of_width[row.width()], row.width()});
        }
    }
    return std::find_if(rows.begin(), rows.end(),
                        [&](const SheetRow& row) { return row.width() == commonest.second && has_number(row); });
}

} // namespace

std::size_t SheetRow::width() const {
    const auto last = std::find_if(cells.rbegin(), cells.rend(), [](const std::string& cell) { return !cell.empty(); });
    return static_cast<std::size_t>(cells.rend() - last);
}

Sheet::Sheet(std::string path, std::string_view text) : path_(std::move(path)), rest_(text) {
    refuse_other_formats();
    take_prefix(rest_, byte_order_mark);
    find_separator();
    find_header();
}

bool Sheet::next(SheetRow& row) {
    const bool found = next_filled(row);
    if (fault_ != nullptr) {
        refuse(row.line, fault_);
    }
    return found;
}

void Sheet::refuse(std::size_t line, const std::string& cause) const {
    throw Error{fmt::format("cannot read '{}'{}: {}", path_, line > 0 ? fmt::format(", line {}", line) : "", cause)};
}

void Sheet::refuse_other_formats() const {
    if (starts_with(rest_, "\x1F\x8B")) {
        refuse(0, "it is compressed with gzip. Unpack it with gunzip first.");
    }
    if (starts_with(rest_, "PK\x03\x04")) {
        refuse(0, "it is a zip archive or a workbook (xlsx, ods). Unpack it, or save the sheet as CSV.");
    }
    if (starts_with(rest_, "\xFF\xFE") || starts_with(rest_, "\xFE\xFF")) {
        refuse(0, "it is UTF-16 text. Save it as CSV in UTF-8.");
    }
    if (rest_.find('\0') != std::string_view::npos) {
        refuse(0, "it holds zero bytes, as UTF-16 text and binary files do. Save it as CSV in UTF-8.");
    }
}

void Sheet::find_separator() {
    std::string_view first_line = rest_;
    take_prefix(first_line, "\"");
    if (first_line.size() > 4 && lower_case(first_line.substr(0, 4)) == "sep=") {
        separator_ = first_line[4];
        end_line();
        return;
    }
    // The right one sets numbers apart, below a row as wide. A comma loses a tie, as it also stands inside numbers.
    char best = ',';
    std::tuple<std::size_t, bool, bool> best_score;
    for (const char candidate : {'\t', ';', '|', ','}) {
        separator_ = candidate;
        const std::vector<SheetRow> rows = first_rows();
        std::tuple<std::size_t, bool, bool> score;
        auto& [with_numbers, has_header, splits] = score;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (rows[i].width() > 1) {
                splits = true;
                if (has_number(rows[i]) && with_numbers++ == 0) {
                    has_header = i > 0 && rows[i - 1].cells.size() == rows[i].cells.size();
                }
            }
        }
        if (score > best_score) {
            best = candidate;
            best_score = score;
        }
    }
    separator_ = best;
}

void Sheet::find_header() {
    const std::vector<SheetRow> rows = first_rows();
    if (rows.empty()) {
        refuse(0, "it has no rows. It needs a header, and then a row for each point.");
    }
    if (std::none_of(rows.begin(), rows.end(), [](const SheetRow& row) { return row.cells.size() > 1; })) {
        refuse(rows.front().line, fmt::format("{} is one column. Separate the parameters and the value by commas, "
                                              "semicolons, tabs or pipes.",
                                              cell_text(rows.front().cells.front())));
    }
    const auto data = first_of_table(rows);
    const auto rank = [&](const SheetRow& row) {
        const bool fits = data == rows.end() || (row.width() >= data->width() && row.width() <= data->cells.size());
        return std::pair{fits, filled_cells(row)};
    };
    const SheetRow* header = nullptr;
    for (auto row = rows.begin(); row != data; ++row) {
        if (filled_cells(*row) < 2 || has_number(*row)) {
            continue;
        }
        // A title may have as many commas as the header. Only a gap or a `#` tells them apart.
        const bool below_title =
            header != nullptr && (row->after_gap || header->maybe_comment) && rank(*row) == rank(*header) &&
            std::none_of(row->cells.begin(), row->cells.end(),
                         [](const std::string& cell) { return !cell.empty() && means_failure(cell); });
        if (header == nullptr || rank(*row) > rank(*header) || below_title) {
            header = &*row;
        }
    }
    if (header == nullptr) {
        const SheetRow& first = data != rows.end() ? *data : rows.front();
        refuse(first.line, fmt::format("the row that starts with {} has no header above it. Add a row that names each "
                                       "parameter and the values, with no '#' before it.",
                                       cell_text(first.cells.front())));
    }
    while (next(header_) && header_.line != header->line) {
    }
}

std::vector<SheetRow> Sheet::first_rows() const {
    Sheet ahead = *this;
    std::vector<SheetRow> rows;
    for (SheetRow row; rows.size() < sampled_rows && ahead.fault_ == nullptr && ahead.next_filled(row);) {
        rows.push_back(row);
    }
    return rows;
}

bool Sheet::next_filled(SheetRow& row) {
    row.after_gap = false;
    while (!rest_.empty()) {
        const std::string_view line = trimmed(rest_.substr(0, rest_.find_first_of("\r\n")));
        row.maybe_comment = starts_with(line, "#");
        const bool is_comment = row.maybe_comment && (starts_with(line, "# ") || starts_with(line, "##") ||
                                                      line.find(separator_) == std::string_view::npos);
        if (line.empty() || line == "\x1A" || is_comment) { // DOS ends a file with 1A
            row.after_gap = row.after_gap || !is_comment;
            end_line();
            continue;
        }
        read_row(row);
        const std::size_t width = row.width();
        // A spreadsheet quotes and pads a comment as it does any cell.
        if (fault_ != nullptr || width > 1 || (width == 1 && row.cells.front().front() != '#')) {
            return true;
        }
        row.after_gap = row.after_gap || width == 0;
    }
    return false;
}

void Sheet::read_row(SheetRow& row) {
    row.line = line_;
    row.cells.clear();
    do {
        row.cells.push_back(read_cell());
    } while (row.cells.size() <= most_cells && take_prefix(rest_, {&separator_, 1}));
    if (row.cells.size() > most_cells) {
        fault_ = "the row has over 16,384 cells, which is the limit. Give each point a row of its own.";
    }
    end_line();
}

std::string Sheet::read_cell() {
    const std::array ends{separator_, '\r', '\n'};
    while (rest_.substr(0, 1).find_first_of(ends.data(), 0, ends.size()) != 0 && take_blank(rest_)) {
    }
    std::string cell;
    if (take_prefix(rest_, "\"") || take_prefix(rest_, "=\"")) { // `="16"` keeps Excel from reformatting a cell
        read_quoted(cell);
    }
    const std::string_view bare = rest_.substr(0, rest_.find_first_of(ends.data(), 0, ends.size()));
    rest_.remove_prefix(bare.size());
    return std::string{trimmed(cell.append(bare))};
}

void Sheet::read_quoted(std::string& cell) {
    while (!rest_.empty()) {
        if (take_prefix(rest_, "\"\"")) {
            cell += '"';
        } else if (take_prefix(rest_, "\"")) {
            return;
        } else if (rest_.front() == '\r' || rest_.front() == '\n') {
            end_line();
            cell += '\n';
        } else {
            cell += rest_.front();
            rest_.remove_prefix(1);
        }
    }
    fault_ = "a quote (\") opens and is never closed. Close it, or remove it.";
}

void Sheet::end_line() {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    take_prefix(rest_, "\r");
    take_prefix(rest_, "\n");
    ++line_;
}

bool means_failure(std::string_view cell) {
    constexpr std::array words{""sv,         "-"sv,       "--"sv,     "–"sv,      "—"sv,       "nan"sv,
                               "n/a"sv,      "na"sv,      "<na>"sv,   "null"sv,   "none"sv,    "inf"sv,
                               "infinity"sv, "∞"sv,       "fail"sv,   "failed"sv, "failure"sv, "error"sv,
                               "invalid"sv,  "timeout"sv, "#n/a"sv,   "#nv"sv,    "#num!"sv,   "#value!"sv,
                               "#div/0!"sv,  "#ref!"sv,   "#name?"sv, "#null!"sv, "\\n"sv};
    if (ends_with(cell, "Config")) { // Kernel Tuner's, such as RuntimeFailedConfig
        return true;
    }
    if (cell.size() > 3 && !take_prefix(cell, "-")) { // -nan, +inf
        take_prefix(cell, "+");
    }
    return std::find(words.begin(), words.end(), lower_case(cell)) != words.end();
}

std::string cell_text(const std::string& cell) {
    return "'" + shortened(printable(cell.substr(0, 1000)), 60) + "'";
}

} // namespace clgauge::detail
