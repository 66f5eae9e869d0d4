#include "tune/log_check.hpp"

#include "results/tuning_table.hpp"

#include <set>

namespace clgauge::detail {
namespace {

/// The best, one for each further source, and a few of each failure that an edit may have mended.
std::vector<const Entry*> probes_among(const std::vector<Entry>& logged) {
    constexpr std::size_t best = 4;
    constexpr std::size_t most_sources = 12;
    constexpr std::size_t of_each_failure = 3;
    std::vector<const Entry*> probes;
    std::set<std::string> sources;
    for (const Entry* entry : ranked_entries(logged)) {
        const std::string& code = entry->second.code;
        const bool is_new = sources.insert(code.substr(0, code.find('-'))).second;
        if (probes.size() < best || (is_new && sources.size() <= most_sources)) {
            probes.push_back(entry);
        }
    }
    for (const Invalidity failure : {Invalidity::compile, Invalidity::correctness, Invalidity::runtime}) {
        std::vector<const Entry*> failed;
        for (const Entry& entry : logged) {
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

/// A run that fills a binary cache knows its kernels by two hashes, and a later one only by the second.
bool is_same_code(std::string_view before, std::string_view after) {
    const auto parts_of = [](std::string_view code) {
        const std::string_view programs = code.substr(0, code.find('-'));
        const std::size_t slash = programs.find('/');
        return std::array{programs.substr(0, slash), programs.substr(slash + 1), code.substr(programs.size())};
    };
    const auto [old_sources, old_binaries, old_builds] = parts_of(before);
    const auto [sources, binaries, builds] = parts_of(after);
    return builds == old_builds && (sources == old_sources || binaries == old_binaries);
}

std::string change_between(const Evaluation& before, const Evaluation& after) {
    if (!before.trial.value) {
        return after.trial.value ? "code" : "";
    }
    if (!after.trial.value) {
        return is_same_code(before.code, after.code) ? "" : "code";
    }
    return after.device != before.device            ? "device"
           : after.driver != before.driver          ? "driver"
           : after.objective != before.objective    ? "objective"
           : !is_same_code(before.code, after.code) ? "code"
                                                    : "";
}

} // namespace

std::vector<const Entry*> ranked_entries(const std::vector<Entry>& entries) {
    std::vector<const Entry*> ranked;
    for (const Entry& entry : entries) {
        if (entry.second.trial.value) {
            ranked.push_back(&entry);
        }
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const Entry* a, const Entry* b) { return a->second.trial.value < b->second.trial.value; });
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

std::string change_since(const std::vector<Entry>& logged,
                         const std::function<const Evaluation&(const Coordinates&)>& again) {
    bool any_works = false;
    for (const Entry* probe : probes_among(logged)) {
        const Evaluation& after = again(probe->first);
        if (std::string change = change_between(probe->second, after); !change.empty()) {
            return change;
        }
        any_works = any_works || after.trial.value;
    }
    return any_works ? "" : "outcome";
}

} // namespace clgauge::detail
