#include "framework/plan.hpp"

#include "framework/flag_values.hpp"
#include "results/text.hpp"

#include <fmt/core.h>
#include <regex>
#include <unordered_set>

namespace clgauge::detail {
namespace {

constexpr std::size_t case_limit = 1'000'000;
constexpr std::size_t pattern_limit = 1000;

Parameters parameters_of(const Dataset& dataset, const Dataset::Row& row) {
    Parameters parameters;
    for (std::size_t i = 0; i < row.size(); ++i) {
        parameters.emplace_back(dataset.names()[i], row[i]);
    }
    return parameters;
}

/// Each distinct row of the other parameters, with each of the new values.
Dataset overridden(const Dataset& dataset, const Override& change) {
    const auto name = std::find(dataset.names().begin(), dataset.names().end(), change.parameter);
    if (name == dataset.names().end() || dataset.size() == 0) {
        return dataset;
    }
    const auto column = static_cast<std::size_t>(name - dataset.names().begin());
    std::vector<Value> list;
    try {
        for (const std::string& text : change.values) {
            list.push_back(parse_value(text, dataset.rows().front()[column]));
        }
    } catch (const Error& error) {
        throw Error{fmt::format("--set {}: {}", change.parameter, error.what())};
    }
    std::vector<Dataset::Row> rows;
    std::unordered_set<std::string> seen;
    for (Dataset::Row row : dataset.rows()) {
        for (std::size_t i = 0; i < list.size() && rows.size() <= Dataset::row_limit; ++i) {
            row[column] = list[i];
            if (seen.insert(test_name({}, parameters_of(dataset, row))).second) {
                rows.push_back(row);
            } else if (i == 0) {
                break; // a row that differed only in this parameter
            }
        }
    }
    return {dataset.names(), std::move(rows)};
}

std::vector<PlannedCase> all_rows(const std::deque<CaseDefinition>& cases, const std::vector<Override>& overrides) {
    std::vector<PlannedCase> rows;
    std::unordered_set<std::string> names;
    for (const CaseDefinition& definition : cases) {
        Dataset dataset = definition.dataset;
        for (const Override& change : overrides) {
            dataset = overridden(dataset, change);
        }
        if (definition.name.empty() || !definition.function) {
            throw Error{fmt::format("the case '{}' needs both a name and a function.", definition.name)};
        }
        if (dataset.size() == 0) {
            throw Error{fmt::format("the case '{}' cannot run: {}.", definition.name,
                                    dataset.problem().empty() ? "its dataset has no rows" : dataset.problem())};
        }
        if (!dataset.problem().empty() || rows.size() + dataset.size() > case_limit) {
            throw Error{fmt::format("the case '{}' cannot run: {}.", definition.name,
                                    dataset.problem().empty() ? "all cases together have over a million rows"
                                                              : dataset.problem())};
        }
        for (const Dataset::Row& row : dataset.rows()) {
            Parameters parameters = parameters_of(dataset, row);
            std::string name = test_name(definition.name, parameters);
            if (!names.insert(name).second) {
                throw Error{fmt::format(
                    "two cases are named '{}', so their results would mix. Rename one, or drop the repeated value.",
                    name)};
            }
            rows.push_back({rows.size(), std::move(name), &definition, std::move(parameters)});
        }
    }
    return rows;
}

std::regex compiled(const std::string& pattern) {
#ifdef __GLIBCXX__
    constexpr auto syntax = std::regex::ECMAScript | std::regex_constants::__polynomial; // no pattern can explode
#else
    constexpr auto syntax = std::regex::ECMAScript;
#endif
    if (pattern.size() > pattern_limit) {
        throw Error{fmt::format("--filter is longer than {} characters, which is the limit. Use --case or --filter-id.",
                                pattern_limit)};
    }
    try {
        return std::regex{pattern, syntax};
    } catch (const std::regex_error& error) {
        const std::string_view cause = error.what();
        throw Error{fmt::format("--filter: '{}' is not a valid regex: {}. {}", pattern,
                                cause.substr(0, cause.find_last_not_of('.') + 1),
                                pattern[0] == '*' ? "Did you mean '." + pattern + "'?"
                                                  : "Put \\ before a ( [ { * + or ? that stands for itself.")};
    }
}

std::string nearest_case(const std::string& typed, const std::vector<PlannedCase>& rows) {
    std::vector<std::string> names;
    for (const PlannedCase& row : rows) {
        const std::string& name = typed.find('@') != std::string::npos ? row.name : row.definition->name;
        if (names.size() < 20'000 && (names.empty() || names.back() != name)) {
            names.push_back(name);
        }
    }
    return did_you_mean(typed, names);
}

bool is_called(const PlannedCase& row, const std::string& name) {
    return row.name == name || row.definition->name == name;
}

void check_references(const std::vector<PlannedCase>& rows, const ChooseOptions& choose) {
    if (rows.empty()) {
        throw Error{"this program registers no case. Add one with CLGAUGE_CASE; from a static library, link its "
                    "objects whole."};
    }
    for (const std::string& name : choose.cases) {
        if (std::none_of(rows.begin(), rows.end(), [&](const PlannedCase& row) { return is_called(row, name); })) {
            throw Error{fmt::format("unknown case '{}'.{} See --list-tests.", name, nearest_case(name, rows))};
        }
    }
    for (const IdRange& range : choose.ids) {
        if (range.first >= rows.size()) {
            throw Error{
                fmt::format("there is no id {}: the last is {}. See --list-tests.", range.first, rows.size() - 1)};
        }
    }
}

void check_overrides(const std::vector<PlannedCase>& plan, const std::vector<Override>& overrides) {
    const std::vector<std::string> names = parameter_names(plan);
    for (const Override& change : overrides) {
        if (std::find(names.begin(), names.end(), change.parameter) == names.end()) {
            throw Error{fmt::format("--set: no chosen case has the parameter '{}'.{} See --list-tests.",
                                    change.parameter, did_you_mean(change.parameter, names))};
        }
    }
}

} // namespace

std::vector<PlannedCase> plan_cases(const std::deque<CaseDefinition>& cases, const ChooseOptions& choose) {
    const std::optional<std::regex> filter = choose.filter ? std::optional{compiled(*choose.filter)} : std::nullopt;
    const std::vector<PlannedCase> rows = all_rows(cases, choose.overrides);
    check_references(rows, choose);

    std::vector<PlannedCase> plan;
    bool is_in_other_mode = false;
    for (const PlannedCase& row : rows) {
        const auto names_it = [&](const std::string& name) { return is_called(row, name); };
        const auto holds_it = [&](const IdRange& range) { return row.id >= range.first && row.id <= range.last; };
        if ((!choose.cases.empty() && std::none_of(choose.cases.begin(), choose.cases.end(), names_it)) ||
            (!choose.ids.empty() && std::none_of(choose.ids.begin(), choose.ids.end(), holds_it)) ||
            (filter && !std::regex_search(row.name, *filter))) {
            continue;
        }
        const Mode mode = row.definition->mode;
        if (mode == Mode::all || choose.mode == Mode::all || mode == choose.mode) {
            plan.push_back(row);
        } else {
            is_in_other_mode = true;
        }
    }
    if (plan.empty()) {
        throw Error{is_in_other_mode ? "no case is selected: those that match belong to another mode. Add --mode=all."
                                     : fmt::format("no case is selected.{} See --list-tests.",
                                                   choose.filter ? nearest_case(*choose.filter, rows) : "")};
    }
    check_overrides(plan, choose.overrides);
    return plan;
}

std::vector<std::string> parameter_names(const std::vector<PlannedCase>& plan) {
    std::vector<std::string> names;
    std::unordered_set<std::string> seen;
    for (const PlannedCase& planned : plan) {
        for (const auto& parameter : planned.parameters) {
            if (seen.insert(parameter.first).second) {
                names.push_back(parameter.first);
            }
        }
    }
    return names;
}

} // namespace clgauge::detail
