// Turns a sheet's columns into axes and values, and refuses what could be read in two ways.
#include "tune/replay/csv_space.hpp"

#include "os/strings.hpp"
#include "results/text.hpp"
#include "tune/replay/cell_number.hpp"
#include "tune/replay/point_status.hpp"
#include "tune/replay/sheet_layout.hpp"
#include "tune/replay/space_parts.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

class SpaceReader {
public:
    SpaceReader(Sheet sheet, const std::string& objective, DecimalMark mark)
        : sheet_(std::move(sheet)), columns_(sheet_), layout_(layout_of(sheet_, columns_, objective)),
          given_mark_(mark) {}

    RecordedSpace read() {
        marks_ = values().marks;
        for (const std::size_t column : layout_.parameters) {
            marks_.insert(columns_.all[column].marks.begin(), columns_.all[column].marks.end());
        }
        // The columns that are left out may hold anything, so they count only where the others settle nothing.
        const bool is_open = marks_.empty();
        for (std::size_t column = 0; is_open && column < columns_.all.size(); ++column) {
            if (const SheetColumn& other = columns_.all[column]; other.long_fractions > 0) {
                marks_.insert(other.marks.begin(), other.marks.end());
            }
        }
        RecordedSpace recorded;
        recorded.objective = layout_.objective_name;
        recorded.unit = layout_.unit;
        recorded.more_is_better = layout_.more_is_better;
        recorded.remarks = layout_.remarks;
        for (const std::size_t column : layout_.parameters) {
            recorded.space.axes.push_back(to_axis(columns_.all[column]));
        }
        read_values(recorded);
        list_points(recorded);
        return recorded;
    }

private:
    const SheetColumn& values() const { return columns_.all[layout_.objective]; }

    template <typename... Parts>
    void require(bool holds, std::size_t line, fmt::format_string<Parts...> cause, Parts&&... parts) const {
        if (!holds) {
            sheet_.refuse(line, fmt::format(cause, std::forward<Parts>(parts)...));
        }
    }

    /// A cell like `1,234` is read by --decimal, or else as the others in its column, or else as those in the file.
    std::optional<Value> number_of(const SheetColumn& column, const DistinctCell& cell) const {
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

    Value parameter_of(const SheetColumn& column, const DistinctCell& cell) const {
        require(!cell.text.empty(), cell.line,
                "the parameter {} is empty. Fill it in, delete a row that is no point, or "
                "name the values with --objective.",
                cell_text(column.name));
        // Beside values with decimal points, "16,8" is a pair.
        const bool is_pair = sheet_.separator() == ',' && values().marks == std::set{DecimalMark::point} &&
                             !NumberReadings{cell.text}.by_point;
        const std::string word = lower_case(cell.text); // Spreadsheets save `true` as `TRUE`.
        const Value text = word == "true" || word == "false" ? Value{word == "true"} : Value{cell.text};
        return is_pair ? text : number_of(column, cell).value_or(text);
    }

    /// Allows one word such as `auto` among numbers, but not a typo, a row of units or `Total` in the last row.
    void refuse_stray_text(const SheetColumn& column) const {
        const auto is_text = [](const DistinctCell& cell) { return !NumberReadings{cell.text}.is_number(); };
        const auto& all = column.distinct_cells;
        const auto cell = std::find_if(all.begin(), all.end(), is_text);
        if (all.size() > 1 && std::count_if(cell, all.end(), is_text) == 1 &&
            std::count(column.rows.begin(), column.rows.end(), cell - all.begin()) == 1) {
            const std::string word = lower_case(cell->text);
            const bool is_word = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
            require(is_word && word != "nan" && (cell->line != columns_.lines.back() || !means_summary(word)),
                    cell->line,
                    "{} is the only text among the numbers of {}. Correct it, or delete a row that is no point.",
                    cell_text(cell->text), cell_text(column.name));
        }
    }

    /// Also turns the column's rows into indices into the axis.
    Axis to_axis(SheetColumn& column) const {
        refuse_stray_text(column);
        std::vector<Value> cells;
        cells.reserve(column.distinct_cells.size());
        for (const DistinctCell& cell : column.distinct_cells) {
            cells.push_back(parameter_of(column, cell));
        }
        return sorted_axis(column.name, cells, column.rows);
    }

    std::optional<double> value_of(const DistinctCell& cell) const {
        const std::optional<Value> number = number_of(values(), cell);
        if (!number && !cell.text.empty() && !means_failure(cell.text)) {
            sheet_.refuse(cell.line, fmt::format("{} in the column {} is no number. Write a number without a unit, or "
                                                 "nothing for a point that failed; --objective names another column.",
                                                 cell_text(cell.text), cell_text(values().name)));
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
        Coordinates point;
        point.reserve(layout_.parameters.size());
        for (const std::size_t column : layout_.parameters) {
            point.push_back(columns_.all[column].rows[row]);
        }
        return point;
    }

    std::optional<RecordedFailure> failure_of(std::size_t row) const {
        for (const auto& [column, failures] : layout_.statuses) {
            if (const std::optional<RecordedFailure>& failure = failures[columns_.all[column].rows[row]]) {
                return failure;
            }
        }
        return std::nullopt;
    }

    void read_values(RecordedSpace& recorded) const {
        const auto text_of = [&](std::size_t row) {
            return cell_text(failure_of(row) ? "failed" : values().cell_of(row).text);
        };
        auto& by_point = recorded.values;
        for (std::size_t row = 0; row < columns_.lines.size(); ++row) {
            const std::optional<RecordedFailure> failure = failure_of(row);
            const std::optional<double> value = failure ? std::nullopt : value_of(values().cell_of(row));
            const auto entry = by_point.try_emplace(by_point.end(), point_of(row), value);
            if (entry->second != value) {
                std::size_t first = 0;
                while (point_of(first) != entry->first) {
                    ++first;
                }
                sheet_.refuse(
                    columns_.lines[row],
                    fmt::format("this point has the value {} here and {} on line {}. Keep one row, or put the "
                                "parameter in which they differ before the values, {}. The parameters are {}.",
                                text_of(row), text_of(first), columns_.lines[first], cell_text(values().name),
                                names_text(names_of_axes(recorded.space))));
            }
            if (failure) {
                recorded.failures.emplace(entry->first, *failure);
            }
        }
        require(std::any_of(by_point.begin(), by_point.end(), [](auto& entry) { return entry.second.has_value(); }), 0,
                "no point has a value over 0 in the column {}. --objective names another.", cell_text(values().name));
    }

    Sheet sheet_;
    SheetColumns columns_;
    SheetLayout layout_;
    DecimalMark given_mark_;
    std::set<DecimalMark> marks_; ///< It joins the marks of all columns.
};

} // namespace

RecordedSpace read_csv_space(const std::string& path, std::string_view text, const std::string& objective,
                             DecimalMark mark) {
    return SpaceReader{{path, text}, objective, mark}.read();
}

} // namespace clgauge::detail
