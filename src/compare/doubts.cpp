#include "compare/doubts.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string reason_for(DoubtCause cause, const Comparison& comparison) {
    const char* const more_runs = comparison.is_paired ? "Raise --budget or --pairs, or use a quieter machine."
                                                       : "Gather more runs with --results-dir, or use 'clgauge ab'.";
    switch (cause) {
    case DoubtCause::partial:
        return "a gated key is partial or unmeasured on the new side, or has no ratio. Run that side alone to see why, "
               "or choose "
               "other keys with --gate.";
    case DoubtCause::too_few_runs:
        return fmt::format("there are too few processes for a verdict. {}",
                           comparison.is_paired ? "Raise --budget or --pairs." : more_runs);
    case DoubtCause::may_be_slower:
        return fmt::format("it looks over {:g}% slower, but noise may explain that. {}", 200 * comparison.threshold,
                           more_runs);
    case DoubtCause::all_inconclusive:
        break;
    case DoubtCause::skipped:
        return "it passed before, and is now skipped. Make it run, or leave it out with --filter.";
    case DoubtCause::cut_off:
        return "it is missing from a new run that is incomplete. Run the new side again, to its end.";
    case DoubtCause::mixed_runs:
        return "its newest runs are slower than the others, so the folder may mix two builds. Empty it, and run again.";
    case DoubtCause::rejected:
        return "the driver rejected more of its commands than before, so it may do less work. 'clgauge run' names the "
               "error.";
    }
    const auto is_settled = [](const CaseComparison& compared) {
        return std::all_of(compared.keys.begin(), compared.keys.end(),
                           [](const Judgement& judgement) { return judgement.is_settled; });
    };
    return fmt::format("no case got a verdict. {}",
                       std::all_of(comparison.cases.begin(), comparison.cases.end(), is_settled)
                           ? "See the reasons beside them, and choose keys that can be judged with --gate."
                           : more_runs);
}

/// Returns whether the old side measured a gated key that the new side tried to measure, and never could.
bool has_lost_key(const CaseEvidence& evidence) {
    const auto& gaps = evidence.sides[new_side].gaps;
    return std::any_of(gaps.begin(), gaps.end(), [&](const auto& gap) {
        const auto key = evidence.keys.find(gap.first);
        return key != evidence.keys.end() && key->second.runs[new_side].empty();
    });
}

std::optional<DoubtCause> doubt_from_missing_work(const CaseEvidence& entry, const Evidence& evidence) {
    const auto& [before, after] = entry.sides;
    if (!before.has_passed() || after.failure) {
        return std::nullopt;
    }
    if (entry.has_new_rejections()) {
        return DoubtCause::rejected;
    }
    if (after.has_passed()) {
        return has_lost_key(entry) ? std::optional{DoubtCause::partial} : std::nullopt;
    }
    return after.other_status == Status::skipped          ? std::optional{DoubtCause::skipped}
           : !after.other_status && evidence.is_cut_off() ? std::optional{DoubtCause::cut_off}
                                                          : std::nullopt;
}

} // namespace

std::vector<Doubt> doubts_about(const Comparison& comparison, const Evidence& evidence) {
    std::map<DoubtCause, std::set<std::string>> cases;
    for (const CaseEvidence& entry : evidence.cases()) {
        if (const std::optional<DoubtCause> cause = doubt_from_missing_work(entry, evidence)) {
            cases[*cause].insert(entry.name);
        }
    }
    std::set<std::string> inconclusive;
    for (const CaseComparison& compared : comparison.cases) {
        for (const Judgement& judgement : compared.keys) {
            if (judgement.doubt && compared.verdict() != Verdict::slower) {
                cases[*judgement.doubt].insert(compared.name);
            }
        }
        if (compared.verdict() == Verdict::inconclusive) {
            inconclusive.insert(compared.name);
        }
    }
    if (cases.empty() && !inconclusive.empty() && inconclusive.size() == comparison.cases.size()) {
        cases[DoubtCause::all_inconclusive] = std::move(inconclusive);
    }
    std::vector<Doubt> doubts;
    doubts.reserve(cases.size());
    for (const auto& [cause, names] : cases) {
        doubts.push_back({cause, {names.begin(), names.end()}, reason_for(cause, comparison)});
    }
    return doubts;
}

} // namespace clgauge::detail
