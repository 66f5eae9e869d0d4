#include "tune/recorded_space.hpp"

#include "os/input_file.hpp"
#include "results/text.hpp"
#include "tune/space_table.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>
#include <memory>
#include <numeric>
#include <set>

namespace clgauge::detail {
namespace {

constexpr std::size_t most_bytes = std::size_t{256} << 20U;

/// Numbers by size, and then the rest.
bool comes_before(const Value& left, const Value& right) {
    const auto key = [](const Value& value) {
        const std::optional<double> number = value.as<double>();
        return std::tuple<bool, double, const Value::Variant&>{!number, number.value_or(0), value.variant()};
    };
    return key(left) < key(right);
}

class SpaceReader {
public:
    SpaceReader(const Sheet& sheet, SpaceTable table, DecimalMark mark)
        : sheet_(sheet), given_(mark), table_(std::move(table)) {}

    RecordedSpace read() {
        RecordedSpace recorded;
        recorded.objective = table_.columns.back().name;
        for (std::size_t i = 0; i + 1 < table_.columns.size(); ++i) {
            recorded.space.axes.push_back(to_axis(table_.columns[i]));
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
    /// A cell like `1,234` goes by the flag, or else by its column, or else by the whole file.
    std::optional<Value> number_of(const SpaceColumn& column, const Spelling& cell) const {
        const NumberReadings number{cell.text};
        if (!number.by_point || !number.by_comma || !number.is_ambiguous()) {
            return number.by_point ? number.by_point : number.by_comma;
        }
        DecimalMarks marks = column.marks;
        if (given_ != DecimalMark::unknown) {
            marks = {given_ == DecimalMark::point, given_ == DecimalMark::comma};
        } else if (!marks.point && !marks.comma) {
            marks = table_.marks;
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

    Value parameter_of(const SpaceColumn& column, const Spelling& cell) const {
        if (cell.text.empty()) {
            sheet_.refuse(cell.line, fmt::format("the parameter {} is empty. Fill it in, delete a row that is no "
                                                 "point, or name the values with --objective.",
                                                 cell_text(column.name)));
        }
        if (const std::optional<Value> number = number_of(column, cell)) {
            // Beside values with decimal points, "16,8" is a pair.
            const DecimalMarks& marks = table_.columns.back().marks;
            const bool is_pair = sheet_.separator() == ',' && marks.point && !marks.comma &&
                                 !NumberReadings{cell.text}.by_point &&
                                 std::holds_alternative<double>(number->variant());
            return is_pair ? Value{cell.text} : *number;
        }
        const std::string word = lower_case(cell.text); // spreadsheets save `true` as `TRUE`
        return word == "true" || word == "false" ? Value{word == "true"} : Value{cell.text};
    }

    /// One cell of text among numbers may be `auto`, but not a slip, a row of units or `Total` in the last row.
    void refuse_stray_text(const SpaceColumn& column) const {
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
        if (!is_word || word == "nan" || (cell->line == table_.lines.back() && summaries.count(word) > 0)) {
            sheet_.refuse(
                cell->line,
                fmt::format(
                    "{} is the only text among the numbers of {}. Correct it, or delete a row that is no point.",
                    cell_text(cell->text), cell_text(column.name)));
        }
    }

    /// Also turns the column's rows into indices into the axis.
    Axis to_axis(SpaceColumn& column) const {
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
        const SpaceColumn& column = table_.columns.back();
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
        const SpaceColumn& column = table_.columns.back();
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
        for (std::size_t row = 0; row < table_.lines.size(); ++row) {
            const std::optional<double> value = values[column.rows[row]];
            if (by_point.try_emplace(by_point.end(), point_of(row), value)->second != value) {
                refuse_repeat(row);
            }
        }
        return by_point;
    }

    Coordinates point_of(std::size_t row) const {
        Coordinates point(table_.columns.size() - 1);
        for (std::size_t i = 0; i < point.size(); ++i) {
            point[i] = table_.columns[i].rows[row];
        }
        return point;
    }

    [[noreturn]] void refuse_repeat(std::size_t row) const {
        const Coordinates point = point_of(row);
        std::size_t first = 0;
        while (point_of(first) != point) {
            ++first;
        }
        const SpaceColumn& column = table_.columns.back();
        sheet_.refuse(table_.lines[row],
                      fmt::format("this point has the value {} here and {} on line {}. Keep one row, or add "
                                  "the parameter in which they differ.",
                                  cell_text(column.spellings[column.rows[row]].text),
                                  cell_text(column.spellings[column.rows[first]].text), table_.lines[first]));
    }

    const Sheet& sheet_;
    DecimalMark given_;
    SpaceTable table_;
};

} // namespace

RecordedSpace read_recorded_space(const std::string& path, const std::string& objective, DecimalMark mark) {
    const std::string text = read_file(path, most_bytes);
    Sheet sheet{path, text};
    return SpaceReader{sheet, read_space_table(sheet, objective), mark}.read();
}

} // namespace clgauge::detail
