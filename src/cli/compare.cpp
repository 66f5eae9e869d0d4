#include "cli/compare.hpp"

#include "compare/judge.hpp"
#include "compare/stored_runs.hpp"
#include "os/input_file.hpp"
#include "report/comparison/comparison_reporter.hpp"
#include "results/json.hpp"

#include <fmt/format.h>

namespace clgauge::detail {

void require_something_judged(const Comparison& comparison, const Evidence& evidence, const Options& options) {
    const auto says_something = [&](const CaseComparison& compared) {
        return !compared.keys.empty() || (!compared.changes.empty() && evidence.has_gated_key());
    };
    const auto has_failed = [&](const Unmatched& alone) {
        return alone.absence == Absence::failed ||
               (alone.absence == Absence::failed_before && comparison.cases.empty());
    };
    if (std::any_of(comparison.cases.begin(), comparison.cases.end(), says_something) ||
        std::any_of(comparison.unmatched.begin(), comparison.unmatched.end(), has_failed)) {
        return;
    }
    if (comparison.cases.empty()) {
        const auto lone_case = [](const Unmatched& alone) {
            return alone.reason.empty()
                       ? fmt::format("Only one has '{}'.", alone.name)
                       : fmt::format("Only one measured '{}' (the other: {}).", alone.name, alone.reason);
        };
        throw Error{fmt::format("the two sides have no case in common{}. {}",
                                options.choose.filter ? " that --filter matches" : "",
                                comparison.unmatched.empty() ? "Check what they hold with 'clgauge report'."
                                                             : lone_case(comparison.unmatched.front()))};
    }
    throw Error{
        options.gate
            ? fmt::format(
                  "--gate: '{}' matches no key that both sides measured, such as "
                  "'OpenCLTimer/blur'. 'clgauge report --log-level=debug' shows a result's keys. Put \\ before a [.",
                  options.gate->text())
            : "the two sides share no total of time, energy or memory. Pick other keys with --gate."};
}

int compare_stored(const Options& options) {
    if (options.rest.size() != 2) {
        throw Error{"compare needs two sides, each a file or a folder of runs: clgauge compare OLD NEW"};
    }
    ComparisonReporter reporter{options.write};
    Evidence evidence{options.choose.filter, options.gate};
    StoredRuns runs{evidence};
    for (const Side side : both_sides) {
        for (const std::string& path : files_at(options.rest[side], ".json")) {
            runs.add(side, path, read_results(path));
        }
    }
    const std::vector<std::string> notes = runs.finish();
    Comparison comparison = judge(evidence, {options.threshold});
    require_something_judged(comparison, evidence, options);
    comparison.old_side = options.rest[old_side];
    comparison.new_side = options.rest[new_side];
    comparison.notes = joined(notes, comparison.notes);
    return reporter.write(comparison);
}

} // namespace clgauge::detail
