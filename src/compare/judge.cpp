// Corrects the tests of the gated keys for their number, and gives the verdicts.
#include "compare/judge.hpp"

#include "compare/changes.hpp"
#include "compare/doubts.hpp"

#include <climits>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

constexpr std::array all_statistics{Statistic::median, Statistic::mean, Statistic::overall};

/// Holds one estimate of a key's change, with the verdict that it would get alone.
struct Finding {
    Estimate estimate;
    double harm = 0; ///< It is the shift, with the sign that makes worse positive.
    double corrected_p = 1;
    Verdict verdict = Verdict::inconclusive;
    bool is_settled = false;
};

/// It has a finding for each statistic.
using KeyFindings = std::array<Finding, all_statistics.size()>;

bool differs(const KeyFindings& findings) {
    return std::any_of(findings.begin(), findings.end(), [](const Finding& each) { return each.estimate.differs; });
}

/// Each statistic is corrected for the number of keys. A key that is equal in every run cannot raise an alarm, so it
/// does not count.
void correct_for_number(std::vector<KeyFindings>& keys, unsigned looks) {
    for (std::size_t statistic = 0; statistic < all_statistics.size(); ++statistic) {
        std::vector<Finding*> findings;
        Reals p_values;
        for (KeyFindings& key : keys) {
            if (differs(key)) {
                findings.push_back(&key[statistic]);
                p_values.push_back(std::min(1.0, key[statistic].estimate.p * looks));
            }
        }
        const Reals corrected = holm(p_values);
        for (std::size_t i = 0; i < findings.size(); ++i) {
            findings[i]->corrected_p = corrected[i];
        }
    }
}

void give_verdict(Finding& finding, double limit) {
    const Interval interval = finding.estimate.interval.value_or(Interval{-HUGE_VAL, HUGE_VAL});
    if (finding.corrected_p <= significance_level && std::fabs(finding.harm) > limit) {
        finding.verdict = finding.harm > 0 ? Verdict::slower : Verdict::faster;
        finding.is_settled = interval.low > limit || interval.high < -limit;
    } else if (interval.low >= -limit && interval.high <= limit) {
        finding.verdict = Verdict::same;
        finding.is_settled = true;
    }
}

bool hints_at_slow_calls(const Finding& mean, const Finding& median, double limit) {
    return median.verdict != Verdict::slower && mean.harm > std::max(median.harm, limit);
}

/// The median is the least noisy, but users pay the mean. So the mean counts wherever it tells another story.
bool overrules(const Finding& mean, const Finding& median, double limit) {
    if (mean.verdict == Verdict::slower || mean.verdict == Verdict::faster) {
        return mean.verdict != median.verdict || mean.harm > median.harm + limit;
    }
    if (median.verdict == Verdict::faster && mean.verdict == Verdict::same) {
        return true;
    }
    // A busy machine scatters the means of short runs, while slow calls raise nearly all of them.
    return hints_at_slow_calls(mean, median, limit) && mean.estimate.p <= std::max(0.2, mean.estimate.least_p);
}

const Finding& deciding_finding(const KeyFindings& findings, double limit) {
    const auto& [median, mean, overall] = findings;
    const Finding& typical = overrules(mean, median, limit) ? mean : median;
    // One stalled run moves the overall mean, so it counts only against the new side, and only if chance is unlikely.
    const bool has_slow_runs = overall.estimate.p <= significance_level && overall.harm > limit &&
                               overall.harm > typical.harm + limit && typical.verdict != Verdict::slower;
    return has_slow_runs ? overall : typical;
}

void show_figures(Judgement& judgement, const KeyEvidence& key, const Estimate& estimate) {
    judgement.statistic = estimate.statistic;
    judgement.before = key.value_of(old_side, estimate.statistic);
    judgement.after = key.value_of(new_side, estimate.statistic);
    if (std::isfinite(std::exp(estimate.shift))) {
        judgement.ratio = std::exp(estimate.shift);
    }
    if (estimate.interval && std::isfinite(std::exp(estimate.interval->high))) {
        judgement.interval = {std::exp(estimate.interval->low), std::exp(estimate.interval->high)};
    }
}

void decide(Judgement& judgement, const KeyEvidence& key, KeyFindings& findings, bool has_enough_runs,
            const Criteria& criteria) {
    const double limit = std::log1p(criteria.threshold);
    for (Finding& finding : findings) {
        if (has_enough_runs) {
            give_verdict(finding, limit);
        }
    }
    const Finding& finding = deciding_finding(findings, limit);
    show_figures(judgement, key, finding.estimate);
    if (!has_enough_runs) {
        judgement.reason = "too few processes";
        judgement.doubt = DoubtCause::too_few_runs;
        return;
    }
    judgement.p = finding.corrected_p;
    judgement.verdict = finding.verdict;
    const auto& [median, mean, overall] = findings;
    judgement.is_settled = finding.is_settled && (&finding != &median || !hints_at_slow_calls(mean, median, limit));
    if (finding.verdict == Verdict::inconclusive && finding.harm > std::log1p(2 * criteria.threshold)) {
        judgement.doubt = DoubtCause::may_be_slower;
    } else if (finding.verdict != Verdict::slower && !criteria.is_paired && ends_worse(key, 2 * criteria.threshold)) {
        judgement.verdict = Verdict::inconclusive;
        judgement.reason = "its newest runs are slower";
        judgement.doubt = DoubtCause::mixed_runs;
    }
}

/// Gives the judgement a reason if the key has no ratio that can be trusted.
void check_comparable(Judgement& judgement, const KeyEvidence& key) {
    const auto is_partial = [](const auto& run) { return run.second.is_partial; };
    const auto is_negative = [](const auto& run) { return run.second.median < 0 || run.second.mean < 0; };
    const auto& [before, after] = key.runs;
    if (std::any_of(after.begin(), after.end(), is_partial)) {
        judgement.reason = "a part was not measured";
    } else if (std::any_of(before.begin(), before.end(), is_negative) ||
               std::any_of(after.begin(), after.end(), is_negative)) {
        judgement.reason = "negative values have no ratio";
    } else if (key.has_other_unit) {
        judgement.reason = "its unit has changed";
    }
    if (!judgement.reason.empty()) {
        judgement.doubt = DoubtCause::partial;
    } else if (std::all_of(before.begin(), before.end(), is_partial)) {
        judgement.reason = "a part was not measured on the old side";
    }
    judgement.is_settled = !judgement.reason.empty();
}

std::optional<Unmatched> unmatched(const CaseEvidence& evidence) {
    const auto& [before, after] = evidence.sides;
    if (after.failure || (before.failure && before.runs == 0)) {
        return Unmatched{evidence.name, after.failure ? Absence::failed : Absence::failed_before,
                         after.failure ? *after.failure : *before.failure};
    }
    if (before.has_passed() != after.has_passed()) {
        const std::optional<Status>& status = (before.has_passed() ? after : before).other_status;
        const std::string reason = status ? name_of(*status) : "";
        return before.has_passed() ? Unmatched{evidence.name, Absence::missing, reason}
                                   : Unmatched{evidence.name, Absence::added, status ? "was " + reason : ""};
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

/// Fills in all but the verdicts, and appends the findings of each key that can be judged.
CaseComparison compare_case(const CaseEvidence& evidence, const Criteria& criteria, std::vector<KeyFindings>& found) {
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
        judgement.before = key.value_of(old_side, Statistic::median);
        judgement.after = key.value_of(new_side, Statistic::median);
        judgement.more_is_better = key.more_is_better;
        check_comparable(judgement, key);
        if (judgement.reason.empty()) {
            if (key.value_of(old_side, Statistic::overall) == key.idle_value &&
                key.value_of(new_side, Statistic::overall) == key.idle_value) {
                continue; // There is nothing to judge, as for the transfers of a case that has none.
            }
            KeyFindings& findings = found.emplace_back();
            std::transform(all_statistics.begin(), all_statistics.end(), findings.begin(), [&](Statistic statistic) {
                const Estimate estimate = estimate_change(key, statistic, criteria);
                return Finding{estimate, key.more_is_better ? -estimate.shift : estimate.shift};
            });
        }
        compared.keys.push_back(std::move(judgement));
    }
    return compared;
}

void add_changes(CaseComparison& compared, const CaseEvidence& evidence) {
    const Changes changes = changes_in(evidence);
    std::optional<std::string> explanation;
    for (Judgement& judgement : compared.keys) {
        if ((changes.has_lost_kernel || evidence.has_new_rejections()) && judgement.verdict == Verdict::faster) {
            judgement.verdict = Verdict::inconclusive;
            judgement.reason = evidence.has_new_rejections() ? "commands were rejected" : "a kernel has vanished";
        }
        const bool has_changed = judgement.verdict <= Verdict::faster;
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
    while (least_p_of(runs, runs, criteria) * static_cast<double>(std::max<std::size_t>(tests, 1) * criteria.looks) >
           significance_level) {
        ++runs;
    }
    return runs;
}

Comparison judge(const Evidence& evidence, const Criteria& criteria) {
    Comparison comparison{{}, {}, criteria.is_paired, criteria.threshold, {}, {}, notes_on(evidence)};
    std::vector<const CaseEvidence*> sources;
    std::vector<KeyFindings> found;
    for (const CaseEvidence& entry : evidence.cases()) {
        if (const std::optional<Unmatched> alone = unmatched(entry)) {
            comparison.unmatched.push_back(*alone);
        } else if (entry.sides[old_side].has_passed()) {
            comparison.cases.push_back(compare_case(entry, criteria, found));
            sources.push_back(&entry);
        }
    }
    correct_for_number(found, criteria.looks);
    const auto tests = static_cast<std::size_t>(std::count_if(found.begin(), found.end(), differs));
    const auto corrections = static_cast<double>(std::max<std::size_t>(tests, 1) * criteria.looks);
    auto findings = found.begin();
    bool lacks_runs = false;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        for (Judgement& judgement : comparison.cases[i].keys) {
            if (judgement.reason.empty()) {
                const bool has_enough_runs = findings->front().estimate.least_p * corrections <= significance_level;
                decide(judgement, sources[i]->keys.at(judgement.key), *findings++, has_enough_runs, criteria);
                lacks_runs = lacks_runs || !has_enough_runs;
            }
        }
        add_changes(comparison.cases[i], *sources[i]);
    }
    if (lacks_runs) {
        comparison.notes.push_back(
            fmt::format("too few processes to judge: {} needs {} {}, and the ratios may be noise",
                        criteria.is_paired ? "a case" : "each side", runs_needed(tests, criteria),
                        criteria.is_paired ? "pairs" : "runs"));
    }
    comparison.doubts = doubts_about(comparison, evidence);
    return comparison;
}

} // namespace clgauge::detail
