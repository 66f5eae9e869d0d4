#include "cli/compare.hpp"

#include "compare/comparison_reporter.hpp"
#include "compare/judge.hpp"
#include "os/input_file.hpp"
#include "results/json.hpp"

#include <fmt/core.h>

namespace clgauge::detail {

void require_something_judged(const Comparison& comparison, const Options& options) {
    const auto says_something = [](const CaseComparison& compared) {
        return !compared.keys.empty() || !compared.changes.empty();
    };
    const auto has_failed = [](const Unmatched& alone) {
        return alone.absence == Absence::failed || alone.absence == Absence::failed_before;
    };
    if (std::any_of(comparison.cases.begin(), comparison.cases.end(), says_something) ||
        std::any_of(comparison.unmatched.begin(), comparison.unmatched.end(), has_failed)) {
        return;
    }
    if (comparison.cases.empty()) {
        throw Error{fmt::format(
            "the two sides have no case in common{}. {}", options.choose.filter ? " that --filter matches" : "",
            comparison.unmatched.empty() ? "Check what they hold with 'clgauge report'."
                                         : "Only one has '" + comparison.unmatched.front().name + "'.")};
    }
    throw Error{options.gate ? fmt::format("--gate: '{}' matches no key that both sides measured, such as "
                                           "'OpenCLTimer/blur'. Check --instruments, and put \\ before a [.",
                                           options.gate->text())
                             : "the two sides share no total of time, energy or memory. Pick other keys with --gate."};
}

int compare_stored(const Options& options) {
    if (options.rest.size() != 2) {
        throw Error{"compare needs two sides, each a file or a folder of runs: clgauge compare OLD NEW"};
    }
    ComparisonReporter reporter{options.write};
    Evidence evidence{options};
    std::vector<std::string> notes;
    for (const Side side : both_sides) {
        std::size_t incomplete = 0;
        for (const std::string& path : files_at(options.rest[side], ".json")) {
            const Results results = read_results(path);
            evidence.add_context(side, results.context);
            for (const TestResult& test : results.tests) {
                evidence.add(side, test);
            }
            if (!results.complete && incomplete++ == 0) {
                notes.push_back(fmt::format("'{}' is incomplete: its run had not reached its end", path));
            }
        }
    }
    Comparison comparison = judge(evidence, {options.threshold});
    require_something_judged(comparison, options);
    comparison.old_side = options.rest[old_side];
    comparison.new_side = options.rest[new_side];
    comparison.notes = joined(notes, comparison.notes);
    return reporter.write(comparison);
}

} // namespace clgauge::detail
