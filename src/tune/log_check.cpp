#include "tune/log_check.hpp"

#include "report/tuning_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace clgauge::detail {
namespace {

constexpr std::size_t best_probes = 4;

/// Picks the best points, one for each further source, and a few failures that an edit may have fixed.
std::vector<const TriedPoint*> probes_among(const std::vector<TriedPoint>& logged) {
    constexpr std::size_t most_sources = 12;
    constexpr std::size_t of_each_failure = 3;
    std::vector<const TriedPoint*> probes;
    std::set<std::uint64_t> sources;
    for (const TriedPoint* entry : ranked_entries(logged)) {
        const bool is_new = sources.insert(entry->second.kernels.value_or(KernelHash{}).sources).second;
        if (probes.size() < best_probes || (is_new && sources.size() <= most_sources)) {
            probes.push_back(entry);
        }
    }
    for (const Invalidity failure : {Invalidity::compile, Invalidity::correctness, Invalidity::runtime}) {
        std::vector<const TriedPoint*> failed;
        for (const TriedPoint& entry : logged) {
            if (entry.second.trial.invalidity == failure) {
                failed.push_back(&entry);
            }
        }
        const std::size_t count = probes.empty() ? 0 : std::min(failed.size(), of_each_failure);
        for (std::size_t i = 0; i < count; ++i) {
            probes.push_back(failed[i * failed.size() / count]);
        }
    }
    return probes;
}

std::string change_of_code(const Evaluation& before, const Evaluation& after) {
    const bool both_launched = before.kernels && after.kernels;
    if (both_launched && before.kernels->is_stable != after.kernels->is_stable) {
        return "way of hashing kernels";
    }
    const bool same_kernels =
        both_launched ? before.kernels->matches(*after.kernels) : !before.kernels && !after.kernels;
    const bool same_host_code = before.host_code == after.host_code ||
                                (!after.unmasked_code.empty() && before.host_code == after.unmasked_code);
    return same_kernels && same_host_code ? "" : "code";
}

std::string change_between(const Evaluation& before, const Evaluation& after) {
    if (!before.trial.value) {
        return after.trial.value ? "code" : "";
    }
    if (!after.trial.value) {
        return change_of_code(before, after);
    }
    if (after.trial.more_is_better != before.trial.more_is_better) {
        return "objective";
    }
    if (after.flags != before.flags) {
        return "way of measuring";
    }
    return after.device != before.device         ? "device"
           : after.driver != before.driver       ? "driver"
           : after.objective != before.objective ? "objective"
                                                 : change_of_code(before, after);
}

/// Five runs must all be off by over a factor of two, and lie much nearer to each other than to the logged value.
bool has_value_moved(const TriedPoint& logged, const RunAgain& again) {
    constexpr std::size_t runs = 5;
    std::vector<double> shifts;
    while (shifts.size() < runs) {
        const std::optional<double> value = again(logged.first, shifts.size()).trial.value;
        shifts.push_back(value ? std::log2(*value / *logged.second.trial.value) : 0);
        if (std::fabs(shifts.back()) <= 1) {
            return false;
        }
    }
    const auto [low, high] = std::minmax_element(shifts.begin(), shifts.end());
    return *high - *low < std::min(std::fabs(*low), std::fabs(*high));
}

} // namespace

std::vector<const TriedPoint*> ranked_entries(const std::vector<TriedPoint>& entries) {
    std::vector<const TriedPoint*> ranked;
    for (const TriedPoint& entry : entries) {
        if (entry.second.trial.value) {
            ranked.push_back(&entry);
        }
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](const TriedPoint* a, const TriedPoint* b) {
        return a->second.trial.cost() < b->second.trial.cost();
    });
    return ranked;
}

std::vector<Evaluation> latest_of_each_point(const std::vector<Evaluation>& logged) {
    std::vector<Evaluation> latest;
    std::set<std::string> seen;
    std::copy_if(logged.rbegin(), logged.rend(), std::back_inserter(latest),
                 [&](const Evaluation& each) { return seen.insert(point_text(each.trial.point)).second; });
    std::reverse(latest.begin(), latest.end());
    return latest;
}

std::string change_since(const std::vector<TriedPoint>& logged, const RunAgain& again) {
    bool any_works = false;
    for (const TriedPoint* probe : probes_among(logged)) {
        const Evaluation after = again(probe->first, 0);
        if (std::string change = change_between(probe->second, after); !change.empty()) {
            return change;
        }
        any_works = any_works || after.trial.value;
    }
    return any_works ? "" : "outcome";
}

bool have_values_moved(const std::vector<TriedPoint>& logged, const RunAgain& again) {
    const std::vector<const TriedPoint*> ranked = ranked_entries(logged);
    std::size_t moved = 0;
    // One point alone may have had a hiccup when it was logged, or a cold cache.
    for (std::size_t place = 0; place < std::min(ranked.size(), best_probes) && moved < 2; ++place) {
        moved += !ranked[place]->second.trial.cut_short && has_value_moved(*ranked[place], again) ? 1U : 0U;
    }
    return moved >= 2;
}

} // namespace clgauge::detail
