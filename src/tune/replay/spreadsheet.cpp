// Guesses a sheet's separator and header, and splits its rows into cells.
#include "tune/replay/spreadsheet.hpp"

#include "os/strings.hpp"
#include "results/text.hpp"
#include "tune/replay/cell_number.hpp"

#include <clgauge/detail/spelling.hpp>
#include <clgauge/error.hpp>

#include <fmt/format.h>
#include <map>
#include <set>

namespace clgauge::detail {
namespace {

constexpr std::size_t max_cells = 16384; // A spreadsheet has this many columns.
constexpr std::size_t sampled_rows = 200;

std::ptrdiff_t numbers_in(const SheetRow& row) {
    return std::count_if(row.cells.begin(), row.cells.end(),
                         [](const std::string& cell) { return NumberReadings{cell}.is_number(); });
}

/// Returns the fullest row without a number above the data, or null.
const SheetRow* header_among(const std::vector<SheetRow>& rows) {
    // The data starts with a row as wide as most rows with a number, so not with a note like `Runs,32`.
    const auto is_data = [](const SheetRow& row) { return !row.maybe_comment && numbers_in(row) > 0; };
    std::map<std::size_t, std::size_t> rows_of_width;
    std::pair<std::size_t, std::size_t> commonest;
    for (const SheetRow& row : rows) {
        commonest = is_data(row) ? std::max(commonest, {++rows_of_width[row.width], row.width}) : commonest;
    }
    const auto data = std::find_if(rows.begin(), rows.end(),
                                   [&](auto& row) { return row.width == commonest.second && is_data(row); });
    const SheetRow* header = nullptr;
    std::pair<bool, std::ptrdiff_t> best;
    for (auto row = rows.begin(); row != data; ++row) {
        const auto& cells = row->cells;
        const std::pair rank{data == rows.end() || row->width <= data->cells.size(),
                             std::count_if(cells.begin(), cells.end(), [](auto& cell) { return !cell.empty(); })};
        // A title may have as many commas as the header. Only the gap below it tells them apart.
        const bool below_title =
            rank == best && row->after_gap && std::none_of(cells.begin(), cells.end(), means_failure);
        if (rank.second > 1 && !row->maybe_comment && numbers_in(*row) == 0 && (rank > best || below_title)) {
            header = &*row;
            best = rank;
        }
    }
    return header;
}

} // namespace

Sheet::Sheet(std::string path, std::string_view text) : path_(std::move(path)), rest_(text) {
    // The right separator sets the most numbers apart. A comma loses a tie, as it also stands inside numbers.
    std::ptrdiff_t most_numbers = -1;
    std::vector<SheetRow> rows;
    for (const char separator : {'\t', ';', '|', ','}) {
        Sheet trial = *this;
        trial.separator_ = separator;
        std::ptrdiff_t numbers = 0;
        rows.clear();
        for (SheetRow row; rows.size() < sampled_rows && row.problem == nullptr && trial.read_row(row);) {
            numbers += numbers_in(rows.emplace_back(row));
        }
        if (const SheetRow* const header = header_among(rows); header != nullptr && numbers > most_numbers) {
            most_numbers = numbers;
            separator_ = separator;
            header_ = *header;
        }
    }
    if (header_.cells.empty()) {
        refuse(0, fmt::format("it has no {}. It needs a row that names each parameter and the values, with no '#' "
                              "before it, and then a row for each point. Separate the cells by commas, semicolons, "
                              "tabs or pipes.",
                              rows.empty() ? "rows" : "header"));
    }
    for (SheetRow row; read_row(row) && row.line != header_.line;) {
    }
    if (header_.problem != nullptr) {
        refuse(header_.line, header_.problem);
    }
}

bool Sheet::next(SheetRow& row) {
    while (read_row(row)) {
        const bool fits = row.cells.size() >= header_.width && row.width <= header_.width;
        if (row.problem != nullptr) {
            refuse(row.line, row.problem);
        } else if (row.maybe_comment && fits && numbers_in(row) > 0) {
            refuse(row.line, cell_text(row.cells.front()) + " may start a comment or a point. Put a space after the "
                                                            "'#' of a comment, or a value in quotes.");
        } else if (!row.maybe_comment && !fits) {
            refuse(row.line, fmt::format("the row that ends in {} has {}, and the header on line {} has {}. Quote a "
                                         "cell that holds {}, and put '# ' before a line that is a note.",
                                         cell_text(row.cells[row.width - 1]), counted(row.cells.size(), "cell"),
                                         header_.line, header_.width, cell_text({separator_})));
        } else if (!row.maybe_comment && row.cells != header_.cells) { // Files that were joined repeat their header.
            return true;
        }
    }
    return false;
}

void Sheet::refuse(std::size_t line, const std::string& cause) const {
    throw Error{fmt::format("cannot read '{}'{}: {}", path_, line > 0 ? fmt::format(", line {}", line) : "", cause)};
}

bool Sheet::read_row(SheetRow& row) {
    for (bool after_gap = false; !rest_.empty();) {
        const std::string_view line = trimmed(rest_.substr(0, rest_.find_first_of("\r\n")));
        if (starts_with(line, "# ") || starts_with(line, "##")) {
            end_line();
            continue;
        }
        row = {line_, {}, 0, after_gap, starts_with(line, "#")};
        do {
            row.cells.push_back(read_cell(row));
            row.width = row.cells.back().empty() ? row.width : row.cells.size();
        } while (row.cells.size() <= max_cells && take_prefix(rest_, {&separator_, 1}));
        end_line();
        if (row.cells.size() > max_cells) {
            row.problem = "the row has over 16,384 cells, which is the limit. Give each point a row of its own.";
        }
        // A spreadsheet quotes and pads a comment as it does any cell.
        if (row.problem != nullptr || row.width > 1 || (row.width == 1 && row.cells.front().front() != '#')) {
            return true;
        }
        after_gap = after_gap || row.width == 0;
    }
    return false;
}

std::string Sheet::read_cell(SheetRow& row) {
    const auto next_bare = [&] { return rest_.substr(0, rest_.find_first_of(std::string{separator_, '\r', '\n'})); };
    std::string cell;
    if (starts_with(trimmed(next_bare()), "\"")) {
        rest_.remove_prefix(rest_.find('"') + 1);
        // A quote ends the cell, unless a second one follows it.
        while (!take_prefix(rest_, "\"") || starts_with(rest_, "\"")) {
            if (rest_.empty()) {
                row.problem = "a quote (\") opens and is never closed. Close it, or remove it.";
                break;
            }
            const bool ends_line = rest_.front() == '\r' || rest_.front() == '\n';
            cell += ends_line ? '\n' : rest_.front();
            ends_line ? end_line() : rest_.remove_prefix(1);
        }
    }
    const std::string_view bare = next_bare();
    rest_.remove_prefix(bare.size());
    return std::string{trimmed(cell.append(bare))};
}

void Sheet::end_line() {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    take_prefix(rest_, "\r");
    take_prefix(rest_, "\n");
    ++line_;
}

bool means_failure(std::string_view cell) {
    static const std::set<std::string> words{"-",      "--",      "–",        "—",         "nan",    "-nan",
                                             "n/a",    "na",      "<na>",     "null",      "none",   "inf",
                                             "+inf",   "-inf",    "infinity", "-infinity", "∞",      "fail",
                                             "failed", "failure", "error",    "invalid",   "timeout"};
    // Kernel Tuner writes words such as RuntimeFailedConfig.
    return words.count(lower_case(cell)) != 0 || ends_with(cell, "Config") ||
           (cell.size() > 1 && cell[0] == '#' && cell[1] >= 'A' && cell[1] <= 'Z');
}

bool means_summary(std::string_view cell) {
    static const std::set<std::string> words{"total", "sum", "mean", "average", "median", "min", "max", "best"};
    return words.count(lower_case(cell)) != 0;
}

std::string cell_text(const std::string& cell) {
    return "'" + shortened(printable(cell.substr(0, 1000)), 60) + "'";
}

} // namespace clgauge::detail
