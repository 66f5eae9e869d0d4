// Gathers the runs of two sides, with one summary for each key and process.
#pragma once

#include "compare/comparison.hpp"
#include "results/pattern.hpp"
#include "results/results.hpp"
#include "stats/rank_tests.hpp"

#include <set>

namespace clgauge::detail {

enum Side : std::size_t { old_side, new_side };
inline constexpr std::array both_sides{old_side, new_side};

struct RunSummary {
    double median = 0;
    double mean = 0;
    std::optional<double> calls; ///< This and `bytes` are for one call of the body.
    std::optional<double> bytes;
    bool is_partial = false;
};

struct KeyEvidence {
    std::string label;
    std::string unit;
    Subject subject = Subject::other;
    bool more_is_better = false;
    double idle_value = 0; ///< The key is not worth a row while it has this value in every run.
    bool is_gated = false;
    bool is_optional = false; ///< That one side lacks the key is no news.
    bool has_other_unit = false;
    std::set<bool> batched = {};
    std::array<std::map<std::size_t, RunSummary>, 2> runs; ///< Two paired runs have the same number.

    /// Medians cannot be compared if only some runs were batched, since a batch's sample is itself a mean.
    bool compares_means() const { return batched.size() > 1; }
    double value_of(const RunSummary& summary, Statistic statistic) const {
        return statistic == Statistic::median && !compares_means() ? summary.median : summary.mean;
    }
    Reals run_values(Side side, Statistic statistic) const;
    /// Returns 0 for a side that has no runs.
    double value_of(Side side, Statistic statistic) const;
};

struct CaseEvidence {
    struct SideEvidence {
        std::size_t runs = 0;       ///< It counts only the runs that passed.
        std::uint64_t rejected = 0; ///< No run had more commands that the driver refused.
        std::optional<std::string> failure;
        std::optional<Status> other_status;
        std::set<std::string> devices;
        std::set<std::string> conditions;
        std::map<std::string, std::string> gaps; ///< It has the reason for each gated key that a run left unmeasured.

        bool has_passed() const { return runs != 0 || other_status == Status::passed; }
    };

    std::string name;
    std::array<SideEvidence, 2> sides;
    std::map<std::string, KeyEvidence> keys;

    bool has_new_rejections() const { return sides[new_side].rejected > sides[old_side].rejected; }
};

class Evidence {
public:
    static constexpr std::size_t run_limit = 1000;

    Evidence(std::optional<Pattern> filter, std::optional<Pattern> gate)
        : filter_(std::move(filter)), gate_(std::move(gate)) {}

    /// Throws `Error` past the limit of runs.
    void add(Side side, const TestResult& test);
    /// Notes the test's status and conditions, but does not count it as a run.
    void add_unmeasured(Side side, const TestResult& test) { entry_for(side, test); }
    void add_context(Side side, const Context& context);
    /// Notes that the new side did not run to its end, so that a case that it lacks may not have been removed.
    void note_cut_off() { is_cut_off_ = true; }

    /// Returns the cases in the order in which they first turned up.
    const std::vector<CaseEvidence>& cases() const { return cases_; }
    bool has_gated_key() const {
        return std::any_of(gated_.begin(), gated_.end(), [](const auto& key) { return key.second; });
    }
    bool is_cut_off() const { return is_cut_off_; }
    const std::set<std::string>& hosts(Side side) const { return hosts_[side]; }

private:
    CaseEvidence* entry_for(Side side, const TestResult& test);
    void add_key(CaseEvidence& entry, Side side, const TestResult& test, const std::string& key,
                 const Measurement& measurement);

    std::optional<Pattern> filter_;
    std::optional<Pattern> gate_;
    std::vector<CaseEvidence> cases_;
    std::map<std::string, std::size_t> places_;
    std::map<std::string, bool> gated_;
    std::array<std::set<std::string>, 2> hosts_;
    bool is_cut_off_ = false;
};

} // namespace clgauge::detail
