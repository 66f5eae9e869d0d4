// Runs a rank test for each gated key, corrects for their number, and gives the verdicts.
#include "compare/judge.hpp"

#include "compare/changes.hpp"

#include <climits>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

constexpr double alpha = 0.05;
constexpr const char* too_few = "too few processes";

double least_p(std::size_t old_runs, std::size_t new_runs, const Criteria& criteria) {
    return criteria.is_paired ? std::ldexp(2, -static_cast<int>(std::min(old_runs, new_runs)))
                              : min_rank_sum_p(old_runs, new_runs);
}

double log_ratio(double before, double after) {
    return before == after ? 0 : std::log(after) - std::log(before);
}

/// Holds the test of one key, before it is corrected for the other tests.
struct RankTest {
    double shift = 0; ///< It is the logarithm of the ratio, and may be infinite.
    std::optional<Interval> interval;
    double p = 1;
    double least_p = 1;
    bool differs = false;
};

RankTest rank_test_of(const KeyEvidence& key, const Criteria& criteria) {
    Reals shifts;
    for (const auto& [run, before] : key.runs[old_side]) {
        const auto& others = key.runs[new_side];
        const auto [first, last] =
            criteria.is_paired ? others.equal_range(run) : std::pair{others.begin(), others.end()};
        for (auto after = first; after != last; ++after) {
            shifts.push_back(log_ratio(key.value_of(before), key.value_of(after->second)));
        }
    }
    RankTest test;
    if (shifts.empty()) {
        return test;
    }
    const Reals before = run_values(key, old_side);
    const Reals after = run_values(key, new_side);
    test.shift = median_of(shifts);
    test.differs = std::any_of(shifts.begin(), shifts.end(), [](double shift) { return shift != 0; });
    if (criteria.is_paired) {
        test.p = sign_test(shifts);
        test.least_p = least_p(shifts.size(), shifts.size(), criteria);
        test.interval = median_interval(shifts, alpha / criteria.looks);
    } else {
        test.p = rank_sum_test(before, after);
        test.least_p = least_p(before.size(), after.size(), criteria);
        test.interval = shift_interval(shifts, before.size(), after.size(), alpha);
    }
    return test;
}

std::string why_not_judged(const KeyEvidence& key) {
    for (const Side side : both_sides) {
        for (const auto& [run, summary] : key.runs[side]) {
            if (summary.is_partial || key.value_of(summary) < 0) {
                return summary.is_partial ? "a part was not measured" : "negative values have no ratio";
            }
        }
    }
    return key.has_other_unit ? "its unit has changed" : "";
}

void give_verdict(Judgement& judgement, const RankTest& test, double p, double threshold) {
    const double limit = std::log1p(threshold);
    const Interval interval = test.interval.value_or(Interval{-HUGE_VAL, HUGE_VAL});
    judgement.p = p;
    if (p <= alpha && std::fabs(test.shift) > limit) {
        judgement.verdict = (test.shift > 0) != judgement.more_is_better ? Verdict::slower : Verdict::faster;
        judgement.is_settled = interval.low > limit || interval.high < -limit;
    } else if (interval.low >= -limit && interval.high <= limit) {
        judgement.verdict = Verdict::same;
        judgement.is_settled = true;
    }
}

std::optional<Unmatched> unmatched(const CaseEvidence& evidence) {
    const auto& [before, after] = evidence.sides;
    if (after.failure || (before.failure && before.runs == 0)) {
        return Unmatched{evidence.name, after.failure ? Absence::failed : Absence::failed_before,
                         after.failure ? *after.failure : *before.failure};
    }
    if (before.has_passed() != after.has_passed()) {
        return before.has_passed() ? Unmatched{evidence.name, Absence::missing, after.other_status}
                                   : Unmatched{evidence.name, Absence::added,
                                               before.other_status.empty() ? "" : "was " + before.other_status};
    }
    return std::nullopt;
}

std::vector<std::string> notes_on(const Evidence& evidence) {
    std::set<std::string> notes;
    const auto note_unlike = [&](const char* what, const std::set<std::string>& before,
                                 const std::set<std::string>& after) {
        if (before != after && !before.empty() && !after.empty()) {
            notes.insert(fmt::format("the {} differ: old ran on {}, and new on {}", what, fmt::join(before, " and "),
                                     fmt::join(after, " and ")));
        }
    };
    note_unlike("processors", evidence.hosts(old_side), evidence.hosts(new_side));
    for (const CaseEvidence& entry : evidence.cases()) {
        note_unlike("devices or drivers", entry.sides[old_side].devices, entry.sides[new_side].devices);
        for (const Side side : both_sides) {
            for (const std::string& condition : entry.sides[side].conditions) {
                if (entry.sides[1 - side].runs != 0 && entry.sides[1 - side].conditions.count(condition) == 0) {
                    notes.insert(fmt::format("only the {} side {}", side == old_side ? "old" : "new", condition));
                }
            }
        }
    }
    return {notes.begin(), notes.end()};
}

/// Fills in all but the verdicts, and appends a test for each key that can be judged.
CaseComparison compare_case(const CaseEvidence& evidence, const Criteria& criteria, std::vector<RankTest>& rank_tests) {
    CaseComparison compared{evidence.name, evidence.sides[old_side].runs, evidence.sides[new_side].runs, {}, {}};
    std::multimap<int, std::string> in_order;
    for (const auto& [name, key] : evidence.keys) {
        if (key.is_gated && !key.runs[old_side].empty() && !key.runs[new_side].empty()) {
            in_order.emplace(key.subject == Subject::other ? INT_MAX : static_cast<int>(key.subject), name);
        }
    }
    for (const auto& [place, name] : in_order) {
        const KeyEvidence& key = evidence.keys.at(name);
        Judgement judgement;
        judgement.key = name;
        judgement.label = key.label;
        judgement.unit = key.unit;
        judgement.before = median_over_runs(key, old_side);
        judgement.after = median_over_runs(key, new_side);
        judgement.reason = why_not_judged(key);
        judgement.more_is_better = key.more_is_better;
        judgement.is_settled = !judgement.reason.empty();
        if (judgement.reason.empty() && judgement.before == 0 && judgement.after == 0) {
            continue; // There is nothing to judge, as for the transfers of a case that has none.
        }
        if (judgement.reason.empty()) {
            const RankTest& test = rank_tests.emplace_back(rank_test_of(key, criteria));
            if (std::isfinite(std::exp(test.shift))) {
                judgement.ratio = std::exp(test.shift);
            }
            if (test.interval && std::isfinite(std::exp(test.interval->high))) {
                judgement.interval = {std::exp(test.interval->low), std::exp(test.interval->high)};
            }
        }
        compared.keys.push_back(std::move(judgement));
    }
    return compared;
}

void add_changes(CaseComparison& compared, const CaseEvidence& evidence, double threshold) {
    const Changes changes = changes_in(evidence);
    std::optional<std::string> explanation;
    for (Judgement& judgement : compared.keys) {
        if (changes.has_lost_kernel && judgement.verdict == Verdict::faster) {
            judgement.verdict = Verdict::inconclusive;
            judgement.reason = "a kernel has vanished";
        }
        const bool has_changed = judgement.verdict <= Verdict::faster ||
                                 (judgement.reason == too_few &&
                                  std::fabs(log_ratio(judgement.before, judgement.after)) > std::log1p(threshold));
        // The kernels' total comes after the wall time, and says more.
        if (const auto text = has_changed ? explanation_of(evidence, judgement) : std::nullopt) {
            explanation = text;
        }
    }
    compared.changes = changes.texts;
    if (changes.may_have_lost_kernel && compared.verdict() == Verdict::faster) {
        compared.changes.emplace_back(
            "its kernels were not timed, so one may have vanished. Add --instruments=opencl_timer,wall_clock.");
    }
    if (explanation) {
        compared.changes.push_back(*explanation);
    }
}

} // namespace

std::size_t runs_needed(std::size_t tests, const Criteria& criteria) {
    std::size_t runs = 1;
    while (least_p(runs, runs, criteria) * static_cast<double>(std::max<std::size_t>(tests, 1) * criteria.looks) >
           alpha) {
        ++runs;
    }
    return runs;
}

Comparison judge(const Evidence& evidence, const Criteria& criteria) {
    Comparison comparison{{}, {}, criteria.is_paired, criteria.threshold, {}, {}, notes_on(evidence)};
    std::vector<const CaseEvidence*> sources;
    std::vector<RankTest> rank_tests;
    for (const CaseEvidence& entry : evidence.cases()) {
        if (const std::optional<Unmatched> alone = unmatched(entry)) {
            comparison.unmatched.push_back(*alone);
        } else if (entry.sides[old_side].has_passed()) {
            comparison.cases.push_back(compare_case(entry, criteria, rank_tests));
            sources.push_back(&entry);
        }
    }
    // A key that is equal in every run cannot raise an alarm, so it does not count in the correction.
    Reals p_values;
    for (const RankTest& test : rank_tests) {
        if (test.differs) {
            p_values.push_back(std::min(1.0, test.p * criteria.looks));
        }
    }
    const Reals corrected = holm(p_values);
    const auto corrections = static_cast<double>(std::max<std::size_t>(p_values.size(), 1) * criteria.looks);
    auto test = rank_tests.begin();
    auto p = corrected.begin();
    bool lacks_runs = false;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (Judgement& judgement : comparison.cases[i].keys) {
            if (!judgement.reason.empty()) {
                continue;
            }
            const double own = test->differs ? *p++ : 1;
            if (test->least_p * corrections > alpha) {
                judgement.reason = too_few;
                lacks_runs = true;
            } else {
                give_verdict(judgement, *test, own, criteria.threshold);
            }
            ++test;
        }
        add_changes(comparison.cases[i], *sources[i], criteria.threshold);
    }
    if (lacks_runs) {
        const std::size_t needed = runs_needed(p_values.size(), criteria);
        comparison.notes.push_back(
            criteria.is_paired
                ? fmt::format("too few processes to judge: a case needs {} pairs. Raise --budget or --pairs.", needed)
                : fmt::format(
                      "too few processes to judge: each side needs {} runs, and the ratios may be noise. Gather "
                      "them with --results-dir, or use 'clgauge ab'.",
                      needed));
    }
    return comparison;
}

} // namespace clgauge::detail
