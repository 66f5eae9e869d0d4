// Finds the kernels and transfers that changed, and those that explain a change in time.
#include "compare/changes.hpp"

#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

bool is_command(const KeyEvidence& key) {
    return key.subject == Subject::kernel || key.subject == Subject::transfer;
}

std::string name_of(const KeyEvidence& key) {
    return key.subject == Subject::kernel ? fmt::format("kernel '{}'", key.label) : "transfer " + key.label;
}

bool were_commands_timed(const CaseEvidence& evidence, Side side) {
    return std::any_of(evidence.keys.begin(), evidence.keys.end(), [&](const auto& entry) {
        return entry.second.subject == Subject::all_kernels && !entry.second.runs[side].empty();
    });
}

/// Returns both sides' counts if they differ. A count that is not whole varies by run, and must differ by a fifth.
std::optional<std::pair<double, double>> changed_counts(const KeyEvidence& key,
                                                        std::optional<double> RunSummary::*which) {
    std::array<Reals, 2> values;
    for (const Side side : both_sides) {
        for (const auto& [run, summary] : key.runs[side]) {
            if (summary.*which) {
                values[side].push_back(*(summary.*which));
            }
        }
        if (values[side].empty()) {
            return std::nullopt;
        }
    }
    const double before = quantile_of(values[old_side], 0.5);
    const double after = quantile_of(values[new_side], 0.5);
    const bool are_whole = before == std::trunc(before) && after == std::trunc(after);
    return std::fabs(after - before) > (are_whole ? 0 : 0.2 * before) ? std::optional{std::pair{before, after}}
                                                                      : std::nullopt;
}

} // namespace

Changes changes_in(const CaseEvidence& evidence) {
    Changes changes;
    if (!evidence.sides[old_side].devices.empty() && evidence.sides[new_side].devices.empty()) {
        changes.has_lost_kernel = true;
        changes.texts.emplace_back("it no longer uses an OpenCL device: has it fallen back to the CPU?");
    }
    if (const auto& failure = evidence.sides[old_side].failure) {
        changes.texts.push_back("an old run is left out, as it " + *failure);
    }
    if (std::any_of(evidence.keys.begin(), evidence.keys.end(),
                    [](const auto& key) { return key.second.compares_means(); })) {
        changes.texts.emplace_back("only some runs were short enough to be batched, so means are compared");
    }
    const bool are_timed = were_commands_timed(evidence, old_side) && were_commands_timed(evidence, new_side);
    changes.may_have_lost_kernel = !are_timed && !evidence.sides[old_side].devices.empty();
    for (const auto& [name, key] : evidence.keys) {
        const bool is_kernel = key.subject == Subject::kernel;
        if (!is_command(key) || !are_timed) {
            if (key.is_gated && !key.is_optional && key.runs[old_side].empty() != key.runs[new_side].empty()) {
                const Side lacking = key.runs[old_side].empty() ? old_side : new_side;
                const auto gap = evidence.sides[lacking].gaps.find(name);
                changes.texts.push_back(
                    fmt::format("only the {} side measured {}{}", lacking == old_side ? "new" : "old", key.label,
                                gap != evidence.sides[lacking].gaps.end() ? ": " + gap->second : ""));
            }
        } else if (key.runs[new_side].empty()) {
            changes.texts.push_back(name_of(key) + (is_kernel ? " has vanished" : " is gone"));
            changes.has_lost_kernel = changes.has_lost_kernel || is_kernel;
        } else if (key.runs[old_side].empty()) {
            changes.texts.push_back(name_of(key) + " is new");
        } else {
            if (const auto calls = changed_counts(key, &RunSummary::calls)) {
                changes.texts.push_back(fmt::format("{}: {} → {} {}", name_of(key), mean_count_text(calls->first),
                                                    mean_count_text(calls->second), is_kernel ? "launches" : "calls"));
            }
            if (const auto bytes = changed_counts(key, &RunSummary::bytes)) {
                changes.texts.push_back(fmt::format("{}: {} → {} bytes", name_of(key), mean_count_text(bytes->first),
                                                    mean_count_text(bytes->second)));
            }
        }
    }
    return changes;
}

std::optional<std::string> explanation_of(const CaseEvidence& evidence, const Judgement& total) {
    const Subject subject = evidence.keys.at(total.key).subject;
    const auto is_part = [&](const KeyEvidence& key) {
        return key.subject == Subject::kernel ? subject != Subject::all_transfers
                                              : key.subject == Subject::transfer && subject != Subject::all_kernels;
    };
    if ((subject != Subject::wall_time && subject != Subject::all_kernels && subject != Subject::all_transfers) ||
        !were_commands_timed(evidence, old_side) || !were_commands_timed(evidence, new_side) ||
        total.after == total.before) {
        return std::nullopt;
    }
    const auto time_of = [&](const KeyEvidence& key, Side side) { return key.value_of(side, total.statistic); };
    std::multimap<double, const KeyEvidence*, std::greater<>> by_share;
    for (const auto& [name, key] : evidence.keys) {
        if (is_part(key)) {
            by_share.emplace((time_of(key, new_side) - time_of(key, old_side)) / (total.after - total.before), &key);
        }
    }
    std::vector<std::string> parts;
    double explained = 0;
    for (auto part = by_share.begin();
         part != by_share.end() && part->first > 0.1 && explained < 0.75 && parts.size() < 3; ++part) {
        explained += part->first;
        parts.push_back(fmt::format("{} ({} → {})", name_of(*part->second),
                                    amount_text(time_of(*part->second, old_side)),
                                    amount_text(time_of(*part->second, new_side))));
    }
    if (explained < 0.3) {
        if (subject != Subject::wall_time || by_share.empty()) {
            return std::nullopt;
        }
        return "no kernel or transfer explains the change, so it is in the host's time";
    }
    return fmt::format("{} {} {} of the change in {}", fmt::join(parts, " and "),
                       parts.size() == 1 ? "explains" : "explain", explained > 0.95 ? "all" : percent_text(explained),
                       total.label);
}

} // namespace clgauge::detail
