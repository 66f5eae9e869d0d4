#include "framework/plan.hpp"

#include "options/flag_values.hpp"
#include "os/stable_hash.hpp"
#include "os/this_process.hpp"
#include "results/text.hpp"

#include <fmt/format.h>
#include <sstream>
#include <unordered_set>

namespace clgauge::detail {
namespace {

constexpr std::size_t case_limit = 1'000'000;

Parameters parameters_of(const Dataset& dataset, const Dataset::Row& row) {
    Parameters parameters;
    for (std::size_t i = 0; i < row.size(); ++i) {
        parameters.emplace_back(dataset.names()[i], row[i]);
    }
    return parameters;
}

std::vector<Value> values_like(const Value& like, const Override& change) {
    std::vector<Value> list;
    try {
        for (const std::string& text : change.values) {
            const Value value = parse_value(text, like);
            list.push_back(like.is_float() ? as_float_if_exact(value) : value);
        }
    } catch (const Error& error) {
        throw Error{fmt::format("--set {}: {}", change.parameter, error.what())};
    }
    return list;
}

/// Combines each distinct row of the other parameters with each of the new values.
Dataset overridden(const Dataset& dataset, const Override& change) {
    const auto name = std::find(dataset.names().begin(), dataset.names().end(), change.parameter);
    if (name == dataset.names().end() || dataset.size() == 0) {
        return dataset;
    }
    const auto column = static_cast<std::size_t>(name - dataset.names().begin());
    const std::vector<Value> list = values_like(dataset.rows().front()[column], change);
    std::vector<Dataset::Row> rows;
    std::unordered_set<std::string> seen;
    for (Dataset::Row row : dataset.rows()) {
        for (std::size_t i = 0; i < list.size() && rows.size() <= Dataset::row_limit; ++i) {
            row[column] = list[i];
            if (seen.insert(test_name({}, parameters_of(dataset, row))).second) {
                rows.push_back(row);
            } else if (i == 0) {
                break; // This row differs from an earlier one only in the overridden parameter.
            }
        }
    }
    return {dataset.names(), std::move(rows)};
}

std::vector<Value> column_of(const Dataset& dataset, std::size_t column) {
    std::vector<Value> values;
    values.reserve(dataset.size());
    for (const Dataset::Row& row : dataset.rows()) {
        values.push_back(row[column]);
    }
    return values;
}

std::shared_ptr<const Tunables> tunables_of(const CaseDefinition& definition, const std::vector<Override>& overrides,
                                            MaskedValues& masks) {
    const auto refuse = [&](const std::string& cause) {
        throw Error{fmt::format("the case '{}' cannot run: {}.", definition.name, cause)};
    };
    Tunables tunables = definition.tunables;
    std::unordered_set<std::string> names{definition.dataset.names().begin(), definition.dataset.names().end()};
    for (auto& [name, list] : tunables) {
        if (name.empty() || !names.insert(name).second || list.empty() || list.size() > Dataset::row_limit) {
            refuse(fmt::format("the tunable '{}' needs a name of its own, and from 1 to {} values", name,
                               Dataset::row_limit));
        }
        const std::vector<Value> listed = list;
        for (const Override& change : overrides) {
            list = change.parameter == name ? values_like(list.front(), change) : list;
        }
        list = distinct_values(list);
        masks.add(name, list, listed);
        for (Value& value : list) {
            value = masks.shown(name, value);
        }
    }
    for (const std::string& side : definition.work_group) {
        if (std::none_of(tunables.begin(), tunables.end(),
                         [&](const auto& tunable) { return tunable.first == side; })) {
            refuse(fmt::format("work_group names '{}', which is none of its tunables", side));
        }
    }
    if (tunables.empty() && !definition.restrictions.empty()) {
        refuse("where() restricts tunables, and it has none. Declare one with tune(), or use test.skip");
    }
    return tunables.empty() ? nullptr : std::make_shared<const Tunables>(std::move(tunables));
}

std::vector<PlannedCase> all_rows(const std::deque<CaseDefinition>& definitions,
                                  const std::vector<Override>& overrides) {
    std::vector<PlannedCase> rows;
    std::unordered_set<std::string> names;
    for (const CaseDefinition& definition : definitions) {
        Dataset dataset = definition.dataset;
        for (const Override& change : overrides) {
            dataset = overridden(dataset, change);
        }
        if (definition.name.empty() || !definition.function) {
            throw Error{fmt::format("the case '{}' needs both a name and a function.", definition.name)};
        }
        if (!dataset.problem().empty() || dataset.size() == 0 || rows.size() + dataset.size() > case_limit) {
            throw Error{fmt::format("the case '{}' cannot run: {}.", definition.name,
                                    !dataset.problem().empty() ? dataset.problem()
                                    : dataset.size() == 0      ? "its dataset has no rows"
                                                               : "all cases together have over a million rows")};
        }
        const auto masks = std::make_shared<MaskedValues>();
        for (std::size_t column = 0; column < dataset.names().size(); ++column) {
            masks->add(dataset.names()[column], column_of(dataset, column), column_of(definition.dataset, column));
        }
        const std::shared_ptr<const Tunables> tunables = tunables_of(definition, overrides, *masks);
        for (const Dataset::Row& row : dataset.rows()) {
            Parameters parameters = masks->shown(parameters_of(dataset, row));
            std::string name = test_name(definition.name, parameters);
            if (!names.insert(name).second) {
                throw Error{fmt::format(
                    "two cases are named '{}', so their results would mix. Rename one, or drop the repeated value.",
                    name)};
            }
            rows.push_back({rows.size(), std::move(name), &definition, std::move(parameters), tunables,
                            masks->empty() ? nullptr : masks});
        }
    }
    return rows;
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
    return row.name == name || row.definition->name == name ||
           (row.masks && test_name(row.definition->name, row.masks->true_values(row.parameters)) == name);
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
    const std::vector<std::string> names = joined(parameter_names(plan), tunable_names(plan));
    for (const Override& change : overrides) {
        if (std::find(names.begin(), names.end(), change.parameter) == names.end()) {
            throw Error{fmt::format("--set: no chosen case has the parameter '{}'.{} See --list-tests.",
                                    change.parameter, did_you_mean(change.parameter, names))};
        }
    }
}

/// Returns the cases that `clgauge ab` asks for. A name such as `case/implementation@size=1` also selects its case.
std::optional<std::unordered_set<std::string>> asked_names() {
    const std::optional<std::string> only = environment_variable(case_list_variable);
    std::unordered_set<std::string> names;
    std::istringstream lines{only.value_or("")};
    for (std::string name; std::getline(lines, name);) {
        names.insert(name);
        const std::size_t end = std::min(name.rfind('@'), name.size());
        if (const std::size_t slash = name.rfind('/', end); slash != std::string::npos) {
            names.insert(name.erase(slash, end - slash));
        }
    }
    return only ? std::optional{names} : std::nullopt;
}

} // namespace

std::vector<Value> distinct_values(const std::vector<Value>& list) {
    std::vector<Value> distinct;
    std::unordered_set<std::string> seen;
    std::copy_if(list.begin(), list.end(), std::back_inserter(distinct),
                 [&](const Value& value) { return seen.insert(value_text(value)).second; });
    return distinct;
}

std::vector<std::string> tunable_names(const std::vector<PlannedCase>& plan) {
    std::vector<std::string> names;
    for (const PlannedCase& row : plan) {
        for (const auto& tunable : row.definition->tunables) {
            if (std::find(names.begin(), names.end(), tunable.first) == names.end()) {
                names.push_back(tunable.first);
            }
        }
    }
    return names;
}

std::vector<PlannedCase> plan_cases(const std::deque<CaseDefinition>& definitions, const ChooseOptions& choose) {
    const std::vector<PlannedCase> rows = all_rows(definitions, choose.overrides);
    check_references(rows, choose);

    std::vector<PlannedCase> plan;
    bool is_in_other_mode = false;
    for (const PlannedCase& row : rows) {
        const auto names_it = [&](const std::string& name) { return is_called(row, name); };
        const auto holds_it = [&](const IdRange& range) { return row.id >= range.first && row.id <= range.last; };
        if ((!choose.cases.empty() && std::none_of(choose.cases.begin(), choose.cases.end(), names_it)) ||
            (!choose.ids.empty() && std::none_of(choose.ids.begin(), choose.ids.end(), holds_it)) ||
            (choose.filter && !choose.filter->is_in(row.name))) {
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
                                                   choose.filter ? nearest_case(choose.filter->text(), rows) : "")};
    }
    check_overrides(plan, choose.overrides);
    return plan;
}

std::optional<Shards> keep_selected_cases(std::vector<PlannedCase>& plan, const std::optional<Shard>& shard) {
    const auto only = asked_names();
    StableHash suite;
    std::vector<PlannedCase> own;
    for (std::size_t place = 0; place < plan.size(); ++place) {
        suite.add(plan[place].name + '\n');
        if ((!shard || place % shard->count == shard->index) &&
            (!only || only->count(printable(plan[place].name)) != 0)) {
            own.push_back(std::move(plan[place]));
        }
    }
    plan = std::move(own);
    return shard ? std::optional{Shards{shard->count, {shard->index}, suite.text()}} : std::nullopt;
}

std::string case_list_text(const std::vector<std::string>& names) {
    std::string list = "\n";
    for (const std::string& name : names) {
        list += printable(name) + "\n";
    }
    return list;
}

} // namespace clgauge::detail
