#include "tune/replay/point_status.hpp"

#include <clgauge/detail/spelling.hpp>

#include <fmt/format.h>

namespace clgauge::detail {

std::optional<RecordedFailure> failure_named(const std::string& word) {
    static const std::set<std::string> successes{"correct",   "ok",         "valid", "pass",     "passed",
                                                 "success",   "successful", "done",  "complete", "completed",
                                                 "succeeded", "finished",   "good",  "no error"};
    // Each is a part of a word of T4, Kernel Tuner, KTT or BAT.
    constexpr std::array<std::pair<const char*, Invalidity>, 7> parts{{{"compil", Invalidity::compile},
                                                                       {"timeout", Invalidity::timeout},
                                                                       {"correct", Invalidity::correctness},
                                                                       {"validation", Invalidity::correctness},
                                                                       {"wrong", Invalidity::correctness},
                                                                       {"constraint", Invalidity::constraints},
                                                                       {"invalidconfig", Invalidity::constraints}}};
    const std::string lower = lower_case(word);
    if (successes.count(lower) != 0) {
        return std::nullopt;
    }
    const auto part = std::find_if(parts.begin(), parts.end(),
                                   [&](auto each) { return lower.find(each.first) != std::string::npos; });
    return RecordedFailure{part != parts.end() ? part->second : Invalidity::runtime,
                           "it is recorded as " + cell_text(word)};
}

std::vector<std::optional<RecordedFailure>> failures_in(const Sheet& sheet, const SheetColumn& column, NameKind kind) {
    static const std::set<std::string> yes{"true", "yes", "y", "1", "1.0", "1,0"};
    static const std::set<std::string> no{"false", "no", "n", "0", "0.0", "0,0", "none", "nan", "-"};
    // Under `status`, 0 may be an exit code as well as "false".
    const bool has_codes = column.numbers > 0 && lower_case(column.name) == "status";
    std::vector<std::optional<RecordedFailure>> failures;
    for (const DistinctCell& cell : column.distinct_cells) {
        const std::string word = lower_case(cell.text);
        const bool worked = word.empty() || (!has_codes && (kind == NameKind::error ? no : yes).count(word) != 0);
        std::optional<RecordedFailure>& failure = failures.emplace_back(worked ? std::nullopt : failure_named(word));
        if (failure) {
            failure->reason = fmt::format("its {} is {}", cell_text(column.name), cell_text(cell.text));
        }
    }
    if (has_codes && failures.size() == 1) {
        return {std::nullopt};
    }
    if (std::all_of(failures.begin(), failures.end(), [](auto& failure) { return failure.has_value(); })) {
        sheet.refuse(sheet.header().line,
                     fmt::format("the column {} does not say of any point that it worked. Write 'ok' for those that "
                                 "did, or rename the column if it is a parameter.",
                                 cell_text(column.name)));
    }
    return failures;
}

} // namespace clgauge::detail
