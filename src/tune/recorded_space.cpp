#include "tune/recorded_space.hpp"

#include "os/input_file.hpp"
#include "results/text.hpp"
#include "tune/spreadsheet.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>
#include <memory>
#include <numeric>
#include <set>
#include <unordered_map>

namespace clgauge::detail {
namespace {

constexpr std::size_t most_bytes = std::size_t{256} << 20U;
constexpr std::size_t most_parameters = 64;

/// The decimal marks of those cells that can be read in only one way.
struct Marks {
    bool point = false;
    bool comma = false;

    void note(const NumberReadings& number) {
        point = point || (number.by_point && !number.by_comma);
        comma = comma || (number.by_comma && !number.by_point);
    }
};

struct Spelling {
    std::string text;
    std::size_t line; ///< where it first stands
};

/// Holds each spelling once, as most of a parameter's cells repeat.
struct Column {
    std::string name;
    std::size_t place = 0;
    std::vector<Spelling> spellings = {};
    std::vector<std::uint32_t> rows = {}; ///< indices into the spellings
    Marks marks = {};
};

/// Numbers by size, and then the rest.
bool comes_before(const Value& left, const Value& right) {
    const auto key = [](const Value& value) {
        const std::optional<double> number = value.as<double>();
        return std::tuple<bool, double, const Value::Variant&>{!number, number.value_or(0), value.variant()};
    };
    return key(left) < key(right);
}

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

class SpaceReader {
public:
    SpaceReader(Sheet sheet, DecimalMark mark) : sheet_(std::move(sheet)), given_(mark) {}

    RecordedSpace read(const std::string& objective) {
        choose_columns(objective);
        read_rows();
        RecordedSpace recorded;
        recorded.objective = columns_.back().name;
        for (std::size_t i = 0; i + 1 < columns_.size(); ++i) {
            recorded.space.axes.push_back(to_axis(columns_[i]));
        }
        recorded.values = values_by_point();
        for (const auto& entry : recorded.values) {
            recorded.space.listed.push_back(entry.first);
        }
        // Shared, so that it holds in a copy of the space that outlives this one.
        const auto listed = std::make_shared<const std::vector<Coordinates>>(recorded.space.listed);
        recorded.space.allows = [listed](const Coordinates& point) {
            return std::binary_search(listed->begin(), listed->end(), point);
        };
        return recorded;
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
            columns_.push_back({name, place});
        }
        if (!objective.empty()) {
            columns_.resize(index_of(objective, names) + 1);
        } else if (const auto time = std::find_if(names.begin(), names.end(), names_a_time); time < names.end() - 1) {
            sheet_.refuse(header.line,
                          fmt::format("the values may be {} or the last column, {}. Say which with --objective.",
                                      cell_text(*time), cell_text(names.back())));
        }
        if (columns_.size() < 2) {
            sheet_.refuse(header.line, fmt::format("no parameter comes before the values, {}. Put their column last.",
                                                   cell_text(columns_.back().name)));
        }
        if (columns_.size() - 1 > most_parameters) {
            sheet_.refuse(header.line,
                          fmt::format("it has {} parameters, and the limit is {}. Delete those that never vary.",
                                      columns_.size() - 1, most_parameters));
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
        std::vector<std::unordered_map<std::string, std::uint32_t>> known(columns_.size());
        for (SheetRow row; sheet_.next(row);) {
            if (!is_point(row)) {
                continue;
            }
            lines_.push_back(row.line);
            for (std::size_t i = 0; i < columns_.size(); ++i) {
                Column& column = columns_[i];
                const std::string& cell = row.cells[column.place];
                const auto [entry, is_new] = known[i].try_emplace(cell, static_cast<std::uint32_t>(known[i].size()));
                if (is_new) {
                    const NumberReadings number{cell};
                    column.marks.note(number);
                    marks_.note(number);
                    column.spellings.push_back({cell, row.line});
                }
                column.rows.push_back(entry->second);
            }
        }
        if (lines_.empty()) {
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
            if (fits && NumberReadings{row.cells[columns_.back().place]}.is_number()) {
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

    /// A cell like `1,234` goes by the flag, or else by its column, or else by the whole file.
    std::optional<Value> number_of(const Column& column, const Spelling& cell) const {
        const NumberReadings number{cell.text};
        if (!number.by_point || !number.by_comma || !number.is_ambiguous()) {
            return number.by_point ? number.by_point : number.by_comma;
        }
        Marks marks = column.marks;
        if (given_ != DecimalMark::unknown) {
            marks = {given_ == DecimalMark::point, given_ == DecimalMark::comma};
        } else if (!marks.point && !marks.comma) {
            marks = marks_;
            // Programs write `1.234` between commas; where that means a thousand, semicolons separate.
            marks.point = marks.point || (sheet_.separator() == ',' && cell.text.find('.') != std::string::npos);
        }
        if (marks.point == marks.comma) {
            sheet_.refuse(cell.line,
                          fmt::format("{} may be {} or {}. Say which with --decimal=point or --decimal=comma.",
                                      cell_text(cell.text), value_text(*number.by_point),
                                      value_text(*number.by_comma)));
        }
        return marks.point ? number.by_point : number.by_comma;
    }

    Value parameter_of(const Column& column, const Spelling& cell) const {
        if (cell.text.empty()) {
            sheet_.refuse(cell.line, fmt::format("the parameter {} is empty. Fill it in, delete a row that is no "
                                                 "point, or name the values with --objective.",
                                                 cell_text(column.name)));
        }
        if (const std::optional<Value> number = number_of(column, cell)) {
            // Beside values with decimal points, "16,8" is a pair.
            const Marks& marks = columns_.back().marks;
            const bool is_pair = sheet_.separator() == ',' && marks.point && !marks.comma &&
                                 !NumberReadings{cell.text}.by_point &&
                                 std::holds_alternative<double>(number->variant());
            return is_pair ? Value{cell.text} : *number;
        }
        const std::string word = lower_case(cell.text); // spreadsheets save `true` as `TRUE`
        return word == "true" || word == "false" ? Value{word == "true"} : Value{cell.text};
    }

    /// One cell of text among numbers may be `auto`, but not a slip, a row of units or `Total` in the last row.
    void refuse_stray_text(const Column& column) const {
        const auto is_text = [](const Spelling& cell) { return !NumberReadings{cell.text}.is_number(); };
        const auto& all = column.spellings;
        const auto cell = std::find_if(all.begin(), all.end(), is_text);
        if (all.size() < 2 || cell == all.end() || std::any_of(cell + 1, all.end(), is_text) ||
            std::count(column.rows.begin(), column.rows.end(), cell - all.begin()) > 1) {
            return;
        }
        static const std::set<std::string> summaries{"total", "sum", "mean", "average", "median", "min", "max", "best"};
        const std::string word = lower_case(cell->text);
        const bool is_word = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
        if (!is_word || word == "nan" || (cell->line == lines_.back() && summaries.count(word) > 0)) {
            sheet_.refuse(
                cell->line,
                fmt::format(
                    "{} is the only text among the numbers of {}. Correct it, or delete a row that is no point.",
                    cell_text(cell->text), cell_text(column.name)));
        }
    }

    /// Also turns the column's rows into indices into the axis.
    Axis to_axis(Column& column) const {
        refuse_stray_text(column);
        std::vector<Value> values;
        values.reserve(column.spellings.size());
        for (const Spelling& cell : column.spellings) {
            values.push_back(parameter_of(column, cell));
        }
        std::vector<std::size_t> order(values.size());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(),
                  [&](std::size_t a, std::size_t b) { return comes_before(values[a], values[b]); });
        Axis axis{column.name, {}};
        std::vector<std::uint32_t> coordinates(values.size());
        for (const std::size_t spelling : order) {
            if (axis.values.empty() || axis.values.back() != values[spelling]) {
                axis.values.push_back(values[spelling]);
            }
            coordinates[spelling] = static_cast<std::uint32_t>(axis.values.size() - 1);
        }
        for (std::uint32_t& row : column.rows) {
            row = coordinates[row];
        }
        return axis;
    }

    std::optional<double> value_of(const Spelling& cell) const {
        const Column& column = columns_.back();
        const std::optional<Value> number = number_of(column, cell);
        if (!number) {
            if (!means_failure(cell.text)) {
                sheet_.refuse(cell.line,
                              fmt::format("{} in the column {} is no number. Write a number without a unit, or "
                                          "nothing for a point that failed; --objective names another column.",
                                          cell_text(cell.text), cell_text(column.name)));
            }
            return std::nullopt;
        }
        const NumberReadings readings{cell.text};
        const bool by_point = given_ == DecimalMark::point;
        if (given_ != DecimalMark::unknown && !(by_point ? readings.by_point : readings.by_comma)) {
            sheet_.refuse(cell.line, fmt::format("{} is no number with --decimal={}. Correct the value or the flag.",
                                                 cell_text(cell.text), by_point ? "point" : "comma"));
        }
        const std::optional<double> value = number->as<double>();
        return value > 0.0 ? value : std::nullopt;
    }

    std::map<Coordinates, std::optional<double>> values_by_point() const {
        const Column& column = columns_.back();
        std::vector<std::optional<double>> values;
        values.reserve(column.spellings.size());
        for (const Spelling& cell : column.spellings) {
            values.push_back(value_of(cell));
        }
        if (std::none_of(values.begin(), values.end(), [](std::optional<double> value) { return value.has_value(); })) {
            sheet_.refuse(0, fmt::format("no point has a value over 0 in the column {}. --objective names another.",
                                         cell_text(column.name)));
        }
        std::map<Coordinates, std::optional<double>> by_point;
        for (std::size_t row = 0; row < lines_.size(); ++row) {
            const std::optional<double> value = values[column.rows[row]];
            if (by_point.try_emplace(by_point.end(), point_of(row), value)->second != value) {
                refuse_repeat(row);
            }
        }
        return by_point;
    }

    Coordinates point_of(std::size_t row) const {
        Coordinates point(columns_.size() - 1);
        for (std::size_t i = 0; i < point.size(); ++i) {
            point[i] = columns_[i].rows[row];
        }
        return point;
    }

    [[noreturn]] void refuse_repeat(std::size_t row) const {
        const Coordinates point = point_of(row);
        std::size_t first = 0;
        while (point_of(first) != point) {
            ++first;
        }
        const Column& column = columns_.back();
        sheet_.refuse(lines_[row],
                      fmt::format("this point has the value {} here and {} on line {}. Keep one row, or add "
                                  "the parameter in which they differ.",
                                  cell_text(column.spellings[column.rows[row]].text),
                                  cell_text(column.spellings[column.rows[first]].text), lines_[first]));
    }

    Sheet sheet_;
    DecimalMark given_;
    std::size_t header_width_ = sheet_.header().width();
    std::vector<Column> columns_;    ///< the parameters, and then the values
    std::vector<std::size_t> lines_; ///< of each row
    Marks marks_;
};

} // namespace

RecordedSpace read_recorded_space(const std::string& path, const std::string& objective, DecimalMark mark) {
    const std::string text = read_file(path, most_bytes);
    return SpaceReader{Sheet{path, text}, mark}.read(objective);
}

} // namespace clgauge::detail
