#include "compare/judge.hpp"

#include "compare/changes.hpp"
#include "results/text.hpp"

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
                              : least_rank_sum_p(old_runs, new_runs);
}

double log_ratio(double before, double after) {
    return before == after ? 0 : std::log(after) - std::log(before);
}

/// A key's figures, before they are corrected for the others.
struct RankTest {
    double shift = 0; ///< the log of the ratio, which may be infinite
    std::optional<Interval> interval;
    double p = 1;
    double least_p = 1;
    bool differs = false;
};

RankTest trial_of(const KeyEvidence& key, const Criteria& criteria) {
    Reals shifts;
    for (const auto& [run, before] : key.runs[old_side]) {
        const auto& others = key.runs[new_side];
        const auto [first, last] =
            criteria.is_paired ? others.equal_range(run) : std::pair{others.begin(), others.end()};
        for (auto after = first; after != last; ++after) {
            shifts.push_back(log_ratio(key.value_of(before), key.value_of(after->second)));
        }
    }
    RankTest trial;
    if (shifts.empty()) {
        return trial;
    }
    const Reals before = medians_of(key, old_side);
    const Reals after = medians_of(key, new_side);
    trial.shift = median_of(shifts);
    trial.differs = std::any_of(shifts.begin(), shifts.end(), [](double shift) { return shift != 0; });
    if (criteria.is_paired) {
        trial.p = sign_test(shifts);
        trial.least_p = least_p(shifts.size(), shifts.size(), criteria);
        trial.interval = median_interval(shifts, alpha / criteria.looks);
    } else {
        trial.p = rank_sum_test(before, after);
        trial.least_p = least_p(before.size(), after.size(), criteria);
        trial.interval = shift_interval(shifts, before.size(), after.size(), alpha);
    }
    return trial;
}

std::string obstacle_to(const KeyEvidence& key) {
    for (const Side side : both_sides) {
        for (const auto& [run, figure] : key.runs[side]) {
            if (figure.is_partial || key.value_of(figure) < 0) {
                return figure.is_partial ? "a part was not measured" : "negative values have no ratio";
            }
        }
    }
    return key.has_other_unit ? "its unit has changed" : "";
}

void give_verdict(Judgement& judgement, const RankTest& trial, double p, double threshold) {
    const double limit = std::log1p(threshold);
    const Interval interval = trial.interval.value_or(Interval{-HUGE_VAL, HUGE_VAL});
    judgement.p = p;
    if (p <= alpha && std::fabs(trial.shift) > limit) {
        judgement.verdict = (trial.shift > 0) != judgement.more_is_better ? Verdict::slower : Verdict::faster;
        judgement.is_settled = interval.low > limit || interval.high < -limit;
    } else if (interval.low >= -limit && interval.high <= limit) {
        judgement.verdict = Verdict::same;
        judgement.is_settled = true;
    }
}

std::optional<Unmatched> unmatched(const CaseEvidence& evidence) {
    const auto& [before, after] = evidence.sides;
    const auto has_passed = [](const CaseEvidence::OfSide& side) {
        return side.runs != 0 || side.other_status == "passed";
    };
    if (after.failure || (before.failure && before.runs == 0)) {
        return Unmatched{evidence.name, after.failure ? Absence::failed : Absence::failed_before,
                         after.failure ? *after.failure : *before.failure};
    }
    if (has_passed(before) != has_passed(after)) {
        return has_passed(before) ? Unmatched{evidence.name, Absence::missing, after.other_status}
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

/// Fills in all but the verdicts, and gives a trial for each key that can be judged.
CaseComparison figures_of(const CaseEvidence& evidence, const Criteria& criteria, std::vector<RankTest>& trials) {
    CaseComparison compared{evidence.name, evidence.sides[old_side].runs, evidence.sides[new_side].runs, {}, {}};
    std::multimap<int, const std::pair<const std::string, KeyEvidence>*> in_order;
    for (const auto& entry : evidence.keys) {
        in_order.emplace(entry.second.subject == Subject::other ? INT_MAX : static_cast<int>(entry.second.subject),
                         &entry);
    }
    for (const auto& [place, entry] : in_order) {
        const auto& [name, key] = *entry;
        if (!key.is_gated || key.runs[old_side].empty() || key.runs[new_side].empty()) {
            continue;
        }
        Judgement judgement{name,
                            key.label,
                            key.unit,
                            median_of(medians_of(key, old_side)),
                            median_of(medians_of(key, new_side)),
                            {},
                            {},
                            {},
                            Verdict::inconclusive,
                            obstacle_to(key),
                            key.more_is_better};
        judgement.is_settled = !judgement.reason.empty();
        if (judgement.reason.empty() && judgement.before == 0 && judgement.after == 0) {
            continue; // such as the transfers of a case that has none
        }
        if (judgement.reason.empty()) {
            const RankTest& trial = trials.emplace_back(trial_of(key, criteria));
            if (std::isfinite(std::exp(trial.shift))) {
                judgement.ratio = std::exp(trial.shift);
            }
            if (trial.interval && std::isfinite(std::exp(trial.interval->high))) {
                judgement.interval = {std::exp(trial.interval->low), std::exp(trial.interval->high)};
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
    std::vector<RankTest> trials;
    for (const CaseEvidence& entry : evidence.cases()) {
        if (const std::optional<Unmatched> alone = unmatched(entry)) {
            comparison.unmatched.push_back(*alone);
        } else if (entry.sides[old_side].runs != 0 || entry.sides[old_side].other_status == "passed") {
            comparison.cases.push_back(figures_of(entry, criteria, trials));
            sources.push_back(&entry);
        }
    }
    // A key that is equal in every run cannot raise an alarm, so it costs the others nothing.
    Reals p_values;
    for (const RankTest& trial : trials) {
        if (trial.differs) {
            p_values.push_back(std::min(1.0, trial.p * criteria.looks));
        }
    }
    const Reals corrected = holm(p_values);
    const auto tests = static_cast<double>(std::max<std::size_t>(p_values.size(), 1) * criteria.looks);
    auto trial = trials.begin();
    auto p = corrected.begin();
    bool lacks_runs = false;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (Judgement& judgement : comparison.cases[i].keys) {
            if (!judgement.reason.empty()) {
                continue;
            }
            const double own = trial->differs ? *p++ : 1;
            if (trial->least_p * tests > alpha) {
                judgement.reason = too_few;
                lacks_runs = true;
            } else {
                give_verdict(judgement, *trial, own, criteria.threshold);
            }
            ++trial;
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
