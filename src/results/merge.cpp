#include "results/merge.hpp"

#include "results/json.hpp"
#include "results/unique_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace clgauge::detail {
namespace {

/// Maps a suite's hash and number of shards to the path of each shard that is there.
using Suites = std::map<std::pair<std::string, std::uint64_t>, std::map<std::uint64_t, std::string>>;

Suites suites_in(const MergeParts& parts) {
    Suites suites;
    for (const auto& [path, results] : parts) {
        const std::optional<Shards>& shards = results.context.shards;
        for (const std::uint64_t index : shards ? shards->held : std::vector<std::uint64_t>{}) {
            if (const auto [first, is_new] = suites[{shards->suite, shards->count}].try_emplace(index, path); !is_new) {
                throw Error{fmt::format("shard {}/{} is repeated: both '{}' and '{}' hold it. Leave one out.", index,
                                        shards->count, first->second, path)};
            }
        }
    }
    return suites;
}

std::optional<std::string> missing_from(const Suites& suites) {
    for (const auto& [suite, held] : suites) {
        std::vector<std::string> missing;
        for (std::uint64_t index = 0; index < suite.second && missing.size() <= 10; ++index) {
            if (held.count(index) == 0) {
                missing.push_back(missing.size() < 10 ? fmt::format("{}/{}", index, suite.second) : "…");
            }
        }
        if (!missing.empty()) {
            return fmt::format("{} {} {} missing beside '{}', so the merged results say that they are incomplete. {}",
                               missing.size() == 1 ? "shard" : "shards", fmt::join(missing, ", "),
                               missing.size() == 1 ? "is" : "are", held.begin()->second,
                               suites.size() > 1 ? "All shards need the same count, program and choice of cases."
                                                 : "Run what is missing, and merge again.");
        }
    }
    return std::nullopt;
}

/// Leaves out what merging changes: the number after a repeated name, and the host.
std::string unmerged_text(TestResult test) {
    test.name = test.name.substr(0, test.name.find('#'));
    test.host.clear();
    return to_json_line(test);
}

} // namespace

bool is_merged_from(const Results& earlier, const MergeParts& parts) {
    if (earlier.tests.empty()) {
        return false;
    }
    const std::optional<Shards>& shards = earlier.context.shards;
    const auto is_same_suite = [&](const std::optional<Shards>& other) {
        return other && other->suite == shards->suite && other->count == shards->count;
    };
    // Only a merge holds several shards. They may have been run again since, so their names alone must agree.
    const bool joins_shards = shards && shards->held.size() > 1;
    const std::string first = unmerged_text(earlier.tests.front());
    std::multiset<std::string> held;
    std::set<std::string> names_in_shards;
    for (const auto& [path, results] : parts) {
        for (const TestResult& test : results.tests) {
            if (*held.insert(unmerged_text(test)) == first && results.tests.size() > earlier.tests.size()) {
                return false; // It is the other way round: that part is a merge, and `earlier` is one of its runs.
            }
            if (joins_shards && is_same_suite(results.context.shards)) {
                names_in_shards.insert(test.name);
            }
        }
    }
    return std::all_of(earlier.tests.begin(), earlier.tests.end(), [&](const TestResult& test) {
        return names_in_shards.count(test.name) != 0 || !held.extract(unmerged_text(test)).empty();
    });
}

Merged merge_results(MergeParts parts) {
    const Suites suites = suites_in(parts);
    const auto first_shard = [](const MergeParts::value_type& part) {
        const std::optional<Shards>& shards = part.second.context.shards;
        return shards && !shards->held.empty() ? shards->held.front() : 0;
    };
    std::stable_sort(parts.begin(), parts.end(),
                     [&](const auto& a, const auto& b) { return first_shard(a) < first_shard(b); });

    Merged merged{{parts.front().second.context, true, {}}, {}, missing_from(suites)};
    Context& context = merged.results.context;
    context.shards.reset();
    if (suites.size() == 1) {
        const auto& [suite, held] = *suites.begin();
        context.shards = {suite.second, {}, suite.first};
        for (const auto& entry : held) {
            context.shards->held.push_back(entry.first);
        }
    }
    merged.results.complete = !merged.missing;
    UniqueNames names;
    std::vector<std::string> renamed;
    for (auto& [path, results] : parts) {
        if (!results.complete) {
            merged.results.complete = false;
            merged.warnings.push_back(fmt::format("'{}' is incomplete", path));
        }
        if (results.context.host.processor != context.host.processor) {
            merged.warnings.push_back(
                fmt::format("'{}' is from another kind of processor, {}", path, results.context.host.processor));
        }
        for (TestResult& test : results.tests) {
            if (const std::string name = names.take(test.name); name != test.name) {
                renamed.push_back(test.name = name);
            }
            if (test.host.empty() && results.context.host.name != context.host.name) {
                test.host = results.context.host.name;
            }
            merged.results.tests.push_back(std::move(test));
        }
    }
    if (!renamed.empty()) {
        merged.warnings.push_back(
            fmt::format("names are repeated, so {} renamed, such as '{}'. To judge runs of one suite, give "
                        "their folder to 'clgauge compare'.",
                        counted(renamed.size(), "test") + (renamed.size() == 1 ? " is" : " are"), renamed.front()));
    }
    return merged;
}

} // namespace clgauge::detail
