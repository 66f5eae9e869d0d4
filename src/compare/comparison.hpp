// Holds what comparing two sides found, which is all that the writers of a comparison know.
#pragma once

#include <clgauge/statistics.hpp>

#include <array>
#include <string>

namespace clgauge::detail {

/// Slower means worse, whatever is measured: more energy, more memory, or a lower rate.
enum class Verdict { slower, faster, inconclusive, same };
inline constexpr std::array verdict_names{"slower", "faster", "inconclusive", "same"};

/// Says how a side's samples become one value.
enum class Statistic {
    median,  ///< It takes each run's median, and then the median over the runs.
    mean,    ///< It takes each run's mean, so that a few slow calls count.
    overall, ///< It takes the mean of the runs' means, so that a few slow runs count too.
};
inline constexpr std::array statistic_names{"median", "mean", "overall_mean"};

/// Says why the new side of a case could not be cleared of being slower.
enum class DoubtCause {
    partial,
    too_few_runs,
    may_be_slower,
    all_inconclusive,
    skipped,
    cut_off,
    rejected,
    mixed_runs
};
inline constexpr std::array doubt_cause_names{"partial", "too_few_runs", "may_be_slower", "all_inconclusive",
                                              "skipped", "cut_off",      "rejected",      "mixed_runs"};

/// Holds the result for one key of one case.
struct Judgement {
    std::string key;
    std::string label;
    std::string unit;
    double before = 0;
    double after = 0;
    std::optional<double> ratio;      ///< It is new over old, and is empty if the old is 0.
    std::optional<Interval> interval; ///< It is the ratio's 95% confidence interval.
    std::optional<double> p;          ///< It is corrected for the number of tests.
    Verdict verdict = Verdict::inconclusive;
    std::string reason; ///< It says why the key cannot be judged.
    bool more_is_better = false;
    Statistic statistic = Statistic::median; ///< All of the figures above are of this one.
    bool is_settled = false;                 ///< More runs would tell nothing new.
    std::optional<DoubtCause> doubt = {};
};

struct CaseComparison {
    std::string name;
    std::size_t old_runs = 0;
    std::size_t new_runs = 0;
    std::vector<Judgement> keys;
    std::vector<std::string> changes;

    /// Returns the gravest verdict of any key.
    Verdict verdict() const {
        Verdict gravest = keys.empty() ? Verdict::inconclusive : Verdict::same;
        for (const Judgement& judgement : keys) {
            gravest = std::min(gravest, judgement.verdict);
        }
        return gravest;
    }
};

enum class Absence { failed, missing, added, failed_before };
inline constexpr std::array absence_names{"failed", "missing", "added", "failed_before"};

/// Describes a case that only one side has numbers for.
struct Unmatched {
    std::string name;
    Absence absence = Absence::missing;
    std::string reason;
};

struct Doubt {
    DoubtCause cause = DoubtCause::partial;
    std::vector<std::string> cases;
    std::string reason; ///< It gives the cause and the way out.
};

struct Comparison {
    std::string old_side; ///< Each side is named by a path or a command.
    std::string new_side;
    bool is_paired = false;
    double threshold = 0;
    std::vector<CaseComparison> cases;
    std::vector<Unmatched> unmatched;
    std::vector<std::string> notes;
    std::vector<Doubt> doubts = {};

    bool has_regression() const {
        return std::any_of(cases.begin(), cases.end(),
                           [](const CaseComparison& compared) { return compared.verdict() == Verdict::slower; });
    }
    bool has_failure() const {
        return std::any_of(unmatched.begin(), unmatched.end(),
                           [](const Unmatched& alone) { return alone.absence == Absence::failed; });
    }
};

} // namespace clgauge::detail
