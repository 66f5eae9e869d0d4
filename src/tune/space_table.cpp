#include "tune/space_table.hpp"

#include "results/text.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>
#include <set>
#include <unordered_map>

namespace clgauge::detail {
namespace {

constexpr std::size_t most_parameters = 64;

/// Such as `time`, `time_ms` or `Runtime (µs)`, but not `time_steps`.
bool names_a_time(const std::string& name) {
    std::string letters = lower_case(name);
    const auto is_mark = [](char letter) {
        return std::string_view{" _-/()[]"}.find(letter) != std::string_view::npos;
    };
    letters.erase(std::remove_if(letters.begin(), letters.end(), is_mark), letters.end());
    for (const std::string stem : {"time", "runtime"}) {
        for (const char* unit : {"", "s", "ms", "us", "µs", "ns"}) {
            if (letters == stem + unit) {
                return true;
            }
        }
    }
    return false;
}

class TableReader {
public:
    explicit TableReader(Sheet& sheet) : sheet_(sheet) {}

    SpaceTable read(const std::string& objective) {
        choose_columns(objective);
        read_rows();
        return std::move(table_);
    }

private:
    void choose_columns(const std::string& objective) {
        const SheetRow& header = sheet_.header();
        std::vector<std::string> names;
        std::set<std::string> seen;
        for (std::size_t place = 0; place < header.cells.size(); ++place) {
            const std::string& name = header.cells[place];
            if (name.empty() || (place == 0 && name == "#")) {
                continue;
            }
            if (!seen.insert(name).second) {
                sheet_.refuse(header.line,
                              fmt::format("two columns are named {}. Rename or delete one.", cell_text(name)));
            }
            names.push_back(name);
            table_.columns.push_back({name, place});
        }
        if (!objective.empty()) {
            table_.columns.resize(index_of(objective, names) + 1);
        } else if (const auto time = std::find_if(names.begin(), names.end(), names_a_time); time < names.end() - 1) {
            sheet_.refuse(header.line,
                          fmt::format("the values may be {} or the last column, {}. Say which with --objective.",
                                      cell_text(*time), cell_text(names.back())));
        }
        if (table_.columns.size() < 2) {
            sheet_.refuse(header.line, fmt::format("no parameter comes before the values, {}. Put their column last.",
                                                   cell_text(table_.columns.back().name)));
        }
        if (table_.columns.size() - 1 > most_parameters) {
            sheet_.refuse(header.line,
                          fmt::format("it has {} parameters, and the limit is {}. Delete those that never vary.",
                                      table_.columns.size() - 1, most_parameters));
        }
    }

    std::size_t index_of(const std::string& objective, const std::vector<std::string>& names) const {
        auto found = std::find(names.begin(), names.end(), objective);
        if (found == names.end()) {
            found = std::find_if(names.begin(), names.end(),
                                 [&](const std::string& name) { return lower_case(name) == lower_case(objective); });
        }
        if (found == names.end()) {
            sheet_.refuse(sheet_.header().line, fmt::format("no column is named {}.{}", cell_text(objective),
                                                            printable(did_you_mean(objective, names))));
        }
        return static_cast<std::size_t>(found - names.begin());
    }

    void read_rows() {
        std::vector<std::unordered_map<std::string, std::uint32_t>> known(table_.columns.size());
        for (SheetRow row; sheet_.next(row);) {
            if (!is_point(row)) {
                continue;
            }
            table_.lines.push_back(row.line);
            for (std::size_t i = 0; i < table_.columns.size(); ++i) {
                SpaceColumn& column = table_.columns[i];
                const std::string& cell = row.cells[column.place];
                const auto [entry, is_new] = known[i].try_emplace(cell, static_cast<std::uint32_t>(known[i].size()));
                if (is_new) {
                    const NumberReadings number{cell};
                    column.marks.note(number);
                    table_.marks.note(number);
                    column.spellings.push_back({cell, row.line});
                }
                column.rows.push_back(entry->second);
            }
        }
        if (table_.lines.empty()) {
            sheet_.refuse(sheet_.header().line, "no row follows the header. Add one for each point.");
        }
    }

    /// False for a comment, and for the header again, as in files that were joined.
    bool is_point(const SheetRow& row) const {
        const SheetRow& header = sheet_.header();
        const bool fits = row.cells.size() >= header_width_ && row.width() <= header_width_;
        if (row.cells == header.cells) {
            return false;
        }
        if (row.maybe_comment) {
            if (fits && NumberReadings{row.cells[table_.columns.back().place]}.is_number()) {
                sheet_.refuse(row.line, fmt::format("{} may start a comment or a point. Put a space after the '#' of a "
                                                    "comment, or a value in quotes.",
                                                    cell_text(row.cells.front())));
            }
            return false;
        }
        if (!fits) {
            const bool is_long = row.width() > header_width_;
            sheet_.refuse(row.line,
                          fmt::format("the row that ends in {} has {}, and the header on line {} has {}. {}",
                                      cell_text(row.cells[row.width() - 1]),
                                      counted(is_long ? row.width() : row.cells.size(), "cell"), header.line,
                                      header_width_,
                                      is_long ? fmt::format("Name every column, and quote a cell that holds {}.",
                                                            cell_text({sheet_.separator()}))
                                              : "Add the missing cells, or put '# ' before a line that is a note."));
        }
        for (std::size_t place = 0; place < header_width_; ++place) {
            const std::string& cell = row.cells[place];
            // pandas and R number the rows in a first column without a name.
            const bool is_row_number = place == 0 && cell.find_first_not_of("0123456789") == std::string::npos;
            if (header.cells[place].empty() && !cell.empty() && !is_row_number) {
                sheet_.refuse(row.line, fmt::format("{} is in column {}, which has no name. Name it, or delete it.",
                                                    cell_text(cell), place + 1));
            }
        }
        return true;
    }

    Sheet& sheet_;
    std::size_t header_width_ = sheet_.header().width();
    SpaceTable table_;
};

} // namespace

SpaceTable read_space_table(Sheet& sheet, const std::string& objective) {
    return TableReader{sheet}.read(objective);
}

} // namespace clgauge::detail
