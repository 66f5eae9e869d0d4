#include "tune/replay/sheet_layout.hpp"

#include "os/strings.hpp"
#include "results/text.hpp"
#include "tune/replay/column_roles.hpp"
#include "tune/replay/point_status.hpp"
#include "tune/replay/space_parts.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

constexpr std::string_view tunable_prefix = "tuned:";

std::size_t named_column(const Sheet& sheet, const AskedObjective& asked, const std::vector<std::string>& names) {
    if (!asked.index) {
        sheet.refuse(sheet.header().line, fmt::format("no column is named {}.{}", cell_text(asked.name),
                                                      printable(did_you_mean(asked.name, names))));
    }
    return *asked.index;
}

std::size_t only_candidate(const Sheet& sheet, const SheetColumns& columns, const ColumnRoles& roles) {
    const std::vector<std::size_t> candidates = roles.candidates();
    if (candidates.size() == 1) {
        return candidates.front();
    }
    std::vector<std::string> names;
    for (std::size_t column = 0; column < columns.all.size(); ++column) {
        if (candidates.empty() ? columns.all[column].numbers > 0
                               : std::count(candidates.begin(), candidates.end(), column) > 0) {
            names.push_back(columns.all[column].name);
        }
    }
    sheet.refuse(
        sheet.header().line,
        names.empty()
            ? "no column holds a number. Add one with the value of each point."
            : fmt::format("it is not clear which column holds the values: it has {}. Say which with --objective.",
                          names_text(names)));
}

/// Lays out a sheet of any origin.
SheetLayout guessed_layout(const Sheet& sheet, const SheetColumns& columns, const AskedObjective& asked) {
    const ColumnRoles roles{columns};
    SheetLayout layout;
    layout.objective =
        asked.name.empty() ? only_candidate(sheet, columns, roles) : named_column(sheet, asked, columns.names());
    layout.objective_name = columns.all[layout.objective].name;
    layout.parameters = roles.parameters_beside(layout.objective);
    std::vector<std::string> left_out;
    for (std::size_t column = 0; column < columns.all.size(); ++column) {
        const SheetColumn& own = columns.all[column];
        if (column == layout.objective ||
            std::binary_search(layout.parameters.begin(), layout.parameters.end(), column)) {
            continue;
        }
        if (const NameKind kind = roles.kind_of(column); kind == NameKind::status || kind == NameKind::error) {
            layout.statuses[column] = failures_in(sheet, own, kind);
            layout.remarks.push_back(fmt::format("{} says which points failed.", cell_text(own.name)));
        } else {
            const DistinctCell& newest = own.distinct_cells.back();
            if (column == 0 && own.rows.size() > 1 && newest.line == columns.lines.back() &&
                means_summary(newest.text)) {
                sheet.refuse(newest.line,
                             fmt::format("the row of {} seems to be no point. Delete it.", cell_text(newest.text)));
            }
            left_out.push_back(own.name);
        }
    }
    if (!left_out.empty()) {
        layout.remarks.push_back(
            fmt::format("{} {} left out.", names_text(left_out, 6), left_out.size() == 1 ? "is" : "are"));
    }
    return layout;
}

/// Returns nothing unless the sheet has the columns of `--trials-file`.
std::optional<SheetLayout> trials_layout(const Sheet& sheet, SheetColumns& columns, const AskedObjective& asked) {
    SheetLayout layout;
    std::map<std::string, std::size_t> places;
    const std::vector<std::string> names = columns.names();
    for (std::size_t column = 0; column < names.size(); ++column) {
        places[lower_case(names[column])] = column;
        if (starts_with(lower_case(names[column]), tunable_prefix)) {
            layout.parameters.push_back(column);
        }
    }
    constexpr std::array needed{"test", "invalidity", "objective", "unit", "value"};
    if (layout.parameters.empty() ||
        !std::all_of(needed.begin(), needed.end(), [&](const char* name) { return places.count(name) != 0; })) {
        return std::nullopt;
    }
    if (const auto& tests = columns.all[places["test"]].distinct_cells; tests.size() > 1) {
        sheet.refuse(tests[1].line, several_searches_text(tests[0].text, tests[1].text));
    }
    layout.objective = places["value"];
    layout.objective_name = columns.all[places["objective"]].cell_of(0).text;
    layout.unit = columns.all[places["unit"]].cell_of(0).text;
    if (!asked.name.empty() && lower_case(asked.name) != lower_case(layout.objective_name) &&
        named_column(sheet, asked, names) != layout.objective) {
        layout.objective = *asked.index;
        layout.objective_name = names[layout.objective];
        layout.unit.clear();
    }
    layout.statuses[places["invalidity"]] = failures_in(sheet, columns.all[places["invalidity"]], NameKind::status);
    for (const std::size_t column : layout.parameters) {
        if (column == layout.objective) {
            sheet.refuse(sheet.header().line,
                         fmt::format("{} is a parameter. Leave --objective out.", cell_text(layout.objective_name)));
        }
        columns.all[column].name.erase(0, tunable_prefix.size());
        for (DistinctCell& cell : columns.all[column].distinct_cells) {
            cell.text.erase(0, starts_with(cell.text, "'") ? 1 : 0); // It kept a spreadsheet from seeing a formula.
        }
    }
    return layout;
}

} // namespace

SheetLayout layout_of(const Sheet& sheet, SheetColumns& columns, const std::string& objective) {
    const AskedObjective asked{objective, columns.names()};
    std::optional<SheetLayout> of_trials = trials_layout(sheet, columns, asked);
    SheetLayout layout = of_trials ? std::move(*of_trials) : guessed_layout(sheet, columns, asked);
    if (layout.parameters.empty()) {
        sheet.refuse(sheet.header().line,
                     fmt::format("no column beside the values, {}, is a parameter. Put the parameters before them, or "
                                 "name other values with --objective.",
                                 cell_text(layout.objective_name)));
    }
    if (layout.parameters.size() > max_recorded_parameters) {
        sheet.refuse(sheet.header().line,
                     fmt::format("it has {} parameters, and the limit is {}. Delete those that never vary.",
                                 layout.parameters.size(), max_recorded_parameters));
    }
    const Better better =
        asked.better != Better::unknown ? asked.better : better_of(layout.objective_name, layout.unit);
    layout.more_is_better = better == Better::more;
    if (better == Better::unknown) {
        layout.remarks.push_back(
            fmt::format("If more is better, give --objective={}.", cell_text("max:" + layout.objective_name)));
    }
    return layout;
}

} // namespace clgauge::detail
