// Turns a sheet's columns into axes and values, and refuses what could be read in two ways.
#include "tune/replay/recorded_space.hpp"

#include "os/input_file.hpp"
#include "os/strings.hpp"
#include "results/text.hpp"
#include "tune/replay/cell_number.hpp"
#include "tune/replay/spreadsheet.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>
#include <memory>
#include <set>
#include <unordered_map>

namespace clgauge::detail {
namespace {

constexpr std::size_t max_bytes = std::size_t{256} << 20U;
constexpr std::size_t max_parameters = 64;

struct DistinctCell {
    std::string text;
    std::size_t line; ///< The text first appears on this line.
};

/// Holds each distinct cell once, as most of a parameter's cells repeat.
struct SpaceColumn {
    std::string name;
    std::size_t place = 0;
    std::vector<DistinctCell> distinct_cells = {};
    std::vector<std::uint32_t> rows = {}; ///< Each row has an index into `distinct_cells`.
    std::set<DecimalMark> marks = {};     ///< They come from the cells that can be read in only one way.
};

/// Matches `time`, `time_ms` or `Runtime (µs)`, but not `time_steps`.
bool names_a_time(const std::string& name) {
    std::string letters = lower_case(name);
    const auto is_mark = [](char letter) {
        return std::string_view{" _-/()[]"}.find(letter) != std::string_view::npos;
    };
    letters.erase(std::remove_if(letters.begin(), letters.end(), is_mark), letters.end());
    std::string_view unit = letters;
    return (take_prefix(unit, "time") || take_prefix(unit, "runtime")) &&
           std::set<std::string_view>{"", "s", "ms", "us", "µs", "ns"}.count(unit) != 0;
}

/// Sorts numbers by size, and before all other values.
bool comes_before(const Value& left, const Value& right) {
    const auto key = [](const Value& value) {
        const std::optional<double> number = value.as<double>();
        return std::tuple<bool, double, const Value::Variant&>{!number, number.value_or(0), value.variant()};
    };
    return key(left) < key(right);
}

class SpaceReader {
public:
    SpaceReader(Sheet sheet, DecimalMark mark) : sheet_(std::move(sheet)), given_mark_(mark) {}

    RecordedSpace read(const std::string& objective) {
        choose_columns(objective);
        read_rows();
        RecordedSpace recorded{{}, columns_.back().name, {}};
        for (std::size_t i = 0; i + 1 < columns_.size(); ++i) {
            recorded.space.axes.push_back(to_axis(columns_[i]));
        }
        recorded.values = values_by_point();
        for (const auto& entry : recorded.values) {
            recorded.space.listed.push_back(entry.first);
        }
        // The list is shared, so that it holds in a copy of the space that outlives this one.
        const auto listed = std::make_shared<const std::vector<Coordinates>>(recorded.space.listed);
        recorded.space.allows = [listed](const Coordinates& point) {
            return std::binary_search(listed->begin(), listed->end(), point);
        };
        return recorded;
    }

private:
    template <typename... Parts>
    void require(bool holds, std::size_t line, fmt::format_string<Parts...> cause, Parts&&... parts) const {
        if (!holds) {
            sheet_.refuse(line, fmt::format(cause, std::forward<Parts>(parts)...));
        }
    }

    void choose_columns(const std::string& objective) {
        const SheetRow& header = sheet_.header();
        std::vector<std::string> names;
        for (std::size_t place = 0; place < header.width; ++place) {
            if (const std::string& name = header.cells[place]; !name.empty()) {
                require(std::count(names.begin(), names.end(), name) == 0, header.line,
                        "two columns are named {}. Rename or delete one.", cell_text(name));
                columns_.push_back({names.emplace_back(name), place});
            }
        }
        auto values = objective.empty()
                          ? std::min(std::find_if(names.begin(), names.end(), names_a_time), names.end() - 1)
                          : std::find(names.begin(), names.end(), objective);
        if (values == names.end()) {
            values = std::find_if(names.begin(), names.end(),
                                  [&](const std::string& name) { return lower_case(name) == lower_case(objective); });
        }
        if (values == names.end()) {
            sheet_.refuse(header.line, fmt::format("no column is named {}.{}", cell_text(objective),
                                                   printable(did_you_mean(objective, names))));
        }
        require(!objective.empty() || values == names.end() - 1, header.line,
                "the values may be {} or the last column, {}. Say which with --objective.", cell_text(*values),
                cell_text(names.back()));
        const auto parameters = static_cast<std::size_t>(values - names.begin());
        require(parameters > 0, header.line, "no parameter comes before the values, {}. Put their column last.",
                cell_text(*values));
        require(parameters <= max_parameters, header.line,
                "it has {} parameters, and the limit is {}. Delete those that never vary.", parameters, max_parameters);
        columns_.resize(parameters + 1);
    }

    void read_rows() {
        std::vector<std::unordered_map<std::string, std::uint32_t>> known(columns_.size());
        for (SheetRow row; sheet_.next(row); lines_.push_back(row.line)) {
            for (std::size_t place = 0; place < row.width; ++place) {
                const std::string& cell = row.cells[place];
                // pandas and R number the rows in a first column without a name.
                if (sheet_.header().cells[place].empty() && !cell.empty() &&
                    (place > 0 || !parse_exactly<unsigned>(cell))) {
                    sheet_.refuse(row.line, fmt::format("{} is in column {}, which has no name. Name it, or delete it.",
                                                        cell_text(cell), place + 1));
                }
            }
            for (std::size_t i = 0; i < columns_.size(); ++i) {
                SpaceColumn& column = columns_[i];
                const std::string& cell = row.cells[column.place];
                const auto [entry, is_new] = known[i].try_emplace(cell, static_cast<std::uint32_t>(known[i].size()));
                column.rows.push_back(entry->second);
                if (is_new) {
                    column.distinct_cells.push_back({cell, row.line});
                    if (const NumberReadings number{cell}; !number.by_point != !number.by_comma) {
                        marks_.insert(
                            *column.marks.insert(number.by_point ? DecimalMark::point : DecimalMark::comma).first);
                    }
                }
            }
        }
        require(!lines_.empty(), sheet_.header().line, "no row follows the header. Add one for each point.");
    }

    /// A cell like `1,234` is read by --decimal, or else as the others in its column, or else as those in the file.
    std::optional<Value> number_of(const SpaceColumn& column, const DistinctCell& cell) const {
        const NumberReadings number{cell.text};
        if (!number.by_point || !number.by_comma || *number.by_point == *number.by_comma) {
            return number.by_point ? number.by_point : number.by_comma;
        }
        std::set<DecimalMark> marks = given_mark_ != DecimalMark::unknown ? std::set{given_mark_} : column.marks;
        if (marks.empty()) {
            marks = marks_;
            // In a comma-separated file `1.234` is a fraction. Where it means a thousand, semicolons separate cells.
            if (sheet_.separator() == ',' && cell.text.find('.') != std::string::npos) {
                marks.insert(DecimalMark::point);
            }
        }
        require(marks.size() == 1, cell.line, "{} may be {} or {}. Say which with --decimal=point or --decimal=comma.",
                cell_text(cell.text), value_text(*number.by_point), value_text(*number.by_comma));
        return *marks.begin() == DecimalMark::point ? number.by_point : number.by_comma;
    }

    Value parameter_of(const SpaceColumn& column, const DistinctCell& cell) const {
        require(!cell.text.empty(), cell.line,
                "the parameter {} is empty. Fill it in, delete a row that is no point, or "
                "name the values with --objective.",
                cell_text(column.name));
        // Beside values with decimal points, "16,8" is a pair.
        const bool is_pair = sheet_.separator() == ',' && columns_.back().marks == std::set{DecimalMark::point} &&
                             !NumberReadings{cell.text}.by_point;
        const std::string word = lower_case(cell.text); // Spreadsheets save `true` as `TRUE`.
        const Value text = word == "true" || word == "false" ? Value{word == "true"} : Value{cell.text};
        return is_pair ? text : number_of(column, cell).value_or(text);
    }

    /// Allows one word such as `auto` among numbers, but not a typo, a row of units or `Total` in the last row.
    void refuse_stray_text(const SpaceColumn& column) const {
        static const std::set<std::string> summaries{"total", "sum", "mean", "average", "median", "min", "max", "best"};
        const auto is_text = [](const DistinctCell& cell) { return !NumberReadings{cell.text}.is_number(); };
        const auto& all = column.distinct_cells;
        const auto cell = std::find_if(all.begin(), all.end(), is_text);
        if (all.size() > 1 && std::count_if(cell, all.end(), is_text) == 1 &&
            std::count(column.rows.begin(), column.rows.end(), cell - all.begin()) == 1) {
            const std::string word = lower_case(cell->text);
            const bool is_word = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
            require(is_word && word != "nan" && (cell->line != lines_.back() || summaries.count(word) == 0), cell->line,
                    "{} is the only text among the numbers of {}. Correct it, or delete a row that is no point.",
                    cell_text(cell->text), cell_text(column.name));
        }
    }

    /// Also turns the column's rows into indices into the axis.
    Axis to_axis(SpaceColumn& column) const {
        refuse_stray_text(column);
        std::multimap<Value, std::size_t, decltype(&comes_before)> sorted{comes_before};
        for (const DistinctCell& cell : column.distinct_cells) {
            sorted.emplace(parameter_of(column, cell), sorted.size());
        }
        Axis axis{column.name, {}};
        std::vector<std::uint32_t> coordinates(sorted.size());
        for (const auto& [value, index] : sorted) {
            if (axis.values.empty() || axis.values.back() != value) {
                axis.values.push_back(value);
            }
            coordinates[index] = static_cast<std::uint32_t>(axis.values.size() - 1);
        }
        for (std::uint32_t& row : column.rows) {
            row = coordinates[row];
        }
        return axis;
    }

    std::optional<double> value_of(const DistinctCell& cell) const {
        const std::optional<Value> number = number_of(columns_.back(), cell);
        if (!number && !cell.text.empty() && !means_failure(cell.text)) {
            sheet_.refuse(cell.line, fmt::format("{} in the column {} is no number. Write a number without a unit, or "
                                                 "nothing for a point that failed; --objective names another column.",
                                                 cell_text(cell.text), cell_text(columns_.back().name)));
        }
        if (number && given_mark_ != DecimalMark::unknown) {
            const NumberReadings readings{cell.text};
            const bool by_point = given_mark_ == DecimalMark::point;
            require((by_point ? readings.by_point : readings.by_comma).has_value(), cell.line,
                    "{} is no number with --decimal={}. Correct the value or the flag.", cell_text(cell.text),
                    by_point ? "point" : "comma");
        }
        return number && number->as<double>() > 0.0 ? number->as<double>() : std::nullopt;
    }

    Coordinates point_of(std::size_t row) const {
        Coordinates point(columns_.size() - 1);
        std::transform(columns_.begin(), columns_.end() - 1, point.begin(), [&](auto& each) { return each.rows[row]; });
        return point;
    }

    std::map<Coordinates, std::optional<double>> values_by_point() const {
        const SpaceColumn& column = columns_.back();
        const auto cell_of = [&](std::size_t row) -> const DistinctCell& {
            return column.distinct_cells[column.rows[row]];
        };
        std::map<Coordinates, std::optional<double>> values;
        for (std::size_t row = 0; row < lines_.size(); ++row) {
            const std::optional<double> value = value_of(cell_of(row));
            if (const auto entry = values.try_emplace(values.end(), point_of(row), value); entry->second != value) {
                std::size_t first = 0;
                while (point_of(first) != entry->first) {
                    ++first;
                }
                sheet_.refuse(lines_[row],
                              fmt::format("this point has the value {} here and {} on line {}. Keep one "
                                          "row, or add the parameter in which they differ.",
                                          cell_text(cell_of(row).text), cell_text(cell_of(first).text), lines_[first]));
            }
        }
        require(std::any_of(values.begin(), values.end(), [](auto& entry) { return entry.second.has_value(); }), 0,
                "no point has a value over 0 in the column {}. --objective names another.", cell_text(column.name));
        return values;
    }

    Sheet sheet_;
    DecimalMark given_mark_;
    std::vector<SpaceColumn> columns_; ///< The parameters come first, and the values last.
    std::vector<std::size_t> lines_;   ///< Each row has its line number here.
    std::set<DecimalMark> marks_;      ///< It joins the marks of all columns.
};

} // namespace

RecordedSpace read_recorded_space(const std::string& path, const std::string& objective, DecimalMark mark) {
    const std::string text = read_file(path, max_bytes);
    return SpaceReader{{path, text}, mark}.read(objective);
}

} // namespace clgauge::detail
