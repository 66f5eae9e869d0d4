#include "tune/replay/sheet_columns.hpp"

#include "os/strings.hpp"
#include "tune/replay/cell_number.hpp"

#include <fmt/format.h>
#include <unordered_map>

namespace clgauge::detail {
namespace {

void add_distinct_cell(SheetColumn& column, const std::string& cell, std::size_t line) {
    column.distinct_cells.push_back({cell, line});
    const NumberReadings readings{cell};
    if (!readings.is_number()) {
        return;
    }
    if (!readings.by_point != !readings.by_comma) {
        column.marks.insert(readings.by_point ? DecimalMark::point : DecimalMark::comma);
    }
    const auto is_fraction = [](const std::optional<Value>& value) {
        return value && std::holds_alternative<double>(value->variant());
    };
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const std::string_view digits =
        std::string_view{cell}.substr(std::min(cell.find_first_of("123456789"), cell.size()));
    ++column.numbers;
    if (is_fraction(readings.by_point) || (!readings.by_point && is_fraction(readings.by_comma))) {
        column.long_fractions += std::count_if(digits.begin(), digits.end(), is_digit) >= 3 ? 1U : 0U;
    } else if (const auto whole = readings.by_point ? readings.by_point->as<std::uint64_t>() : std::nullopt) {
        column.powers_of_two += *whole == 0 || (*whole & (*whole - 1)) == 0 ? 1U : 0U;
    }
}

void refuse_cell_without_name(const Sheet& sheet, const SheetRow& row) {
    for (std::size_t place = 0; place < row.width; ++place) {
        const std::string& cell = row.cells[place];
        // pandas and R number the rows in a first column without a name.
        if (sheet.header().cells[place].empty() && !cell.empty() && (place > 0 || !parse_exactly<unsigned>(cell))) {
            sheet.refuse(row.line, fmt::format("{} is in column {}, which has no name. Name it, or delete it.",
                                               cell_text(cell), place + 1));
        }
    }
}

} // namespace

SheetColumns::SheetColumns(Sheet& sheet) {
    const SheetRow& header = sheet.header();
    std::vector<std::size_t> places;
    std::set<std::string> seen;
    for (std::size_t place = 0; place < header.width; ++place) {
        if (const std::string& name = header.cells[place]; !name.empty()) {
            if (!seen.insert(name).second) {
                sheet.refuse(header.line,
                             fmt::format("two columns are named {}. Rename or delete one.", cell_text(name)));
            }
            all.push_back({name});
            places.push_back(place);
        }
    }
    std::vector<std::unordered_map<std::string, std::uint32_t>> indices(all.size());
    bool lists_failures = false;
    for (SheetRow row; sheet.next(row);) {
        // KTT 1 lists its failed points under a second header, with a message in the place of the time.
        if (row.cells[0] == "Kernel name" && row.cells[1] == "Error message") {
            lists_failures = true;
            continue;
        }
        // Where files were joined, the next one has times again.
        if (lists_failures && !NumberReadings{row.cells[1]}.is_number()) {
            row.cells[1] = "failed";
        }
        refuse_cell_without_name(sheet, row);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::string& cell = row.cells[places[i]];
            const auto [entry, is_new] = indices[i].try_emplace(cell, static_cast<std::uint32_t>(indices[i].size()));
            all[i].rows.push_back(entry->second);
            if (is_new) {
                add_distinct_cell(all[i], cell, row.line);
            }
        }
        lines.push_back(row.line);
    }
    if (lines.empty()) {
        sheet.refuse(header.line, "no row follows the header. Add one for each point.");
    }
}

std::vector<std::string> SheetColumns::names() const {
    std::vector<std::string> found;
    found.reserve(all.size());
    for (const SheetColumn& column : all) {
        found.push_back(column.name);
    }
    return found;
}

} // namespace clgauge::detail
