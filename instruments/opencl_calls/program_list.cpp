// Sorts programs by what they are, since the order of their builds and launches may differ from run to run.
#include "instruments/opencl_calls/program_list.hpp"

#include "instruments/opencl_timer/variant_labels.hpp"

namespace clgauge::detail {
namespace {

/// Programs without kernels come last, since a warm cache skips the parts that a cold one compiles and links.
///
/// A cached program is known by its source in one run and by its binary in the next, and two builds of one source may
/// give unlike binaries. So its turn in its thread comes before either hash.
auto place_in_list(const ProgramKey& key, const ProgramFacts& facts) {
    const bool is_cached = !facts.binaries.empty();
    return std::tuple{facts.kernels.empty(),
                      facts.kernels,
                      option_words(key.second),
                      is_cached,
                      is_cached ? facts.turn : 0,
                      is_cached ? *facts.binaries.begin() : key.first,
                      facts.turn,
                      key};
}

/// Gathers the programs of all processes, before those that are the same are merged.
struct GatheredPrograms {
    std::map<ProgramKey, ProgramFacts> programs;
    std::multimap<std::uint64_t, std::uint64_t> sources_of_binary;
    bool is_cut = false;

    void add(const Activity& activity) {
        for (const auto& [key, facts] : activity.builds.programs) {
            programs[key].add(facts);
            for (const std::uint64_t binary : facts.binaries) {
                if (facts.origin < ProgramOrigin::binary) {
                    sources_of_binary.emplace(binary, key.first);
                }
            }
        }
        // Some drivers do not name a program's kernels, and a `Session` may begin after a build.
        for (const auto& entry : activity.groups) {
            if (const Variant& variant = entry.first.first; variant.kind == CommandKind::kernel) {
                programs[{variant.program, variant.options}].kernels.insert(variant.name);
            }
        }
        sources_of_binary.insert(activity.program_of_binary.begin(), activity.program_of_binary.end());
        is_cut = is_cut || activity.builds.rest;
    }

    /// One process may have built from source what another loaded from its cache.
    ProgramKey by_source(const ProgramKey& key) const {
        const auto [first, last] = sources_of_binary.equal_range(key.first);
        return {first != last ? first->second : key.first, key.second};
    }
};

ProgramList list_of(const GatheredPrograms& all) {
    std::map<std::uint64_t, const ProgramFacts*> sources;
    std::map<ProgramKey, ProgramFacts> merged;
    for (const auto& [key, facts] : all.programs) {
        merged[all.by_source(key)].add(facts);
        if (facts.origin < ProgramOrigin::binary) {
            sources[key.first] = &facts;
        }
    }
    std::set<decltype(place_in_list({}, {}))> places;
    for (auto& [key, facts] : merged) {
        // A binary may have been built with other options than its source was.
        const auto source = sources.find(key.first);
        if (source != sources.end() && facts.origin == ProgramOrigin::binary) {
            facts.code = source->second->code;
            facts.origin = source->second->origin;
        }
        places.insert(place_in_list(key, facts));
    }
    ProgramList list;
    list.is_cut = all.is_cut;
    for (const auto& place : places) {
        const auto& key = std::get<ProgramKey>(place);
        list.programs.emplace_back(key, std::move(merged[key]));
        list.numbers[program_id(key)] = list.programs.size();
    }
    for (const auto& [key, facts] : all.programs) {
        const std::size_t number = list.number_of(all.by_source(key));
        list.numbers.emplace(program_id(key), number);
        // Two sources may give one binary, and the sum over processes may know it by either.
        for (auto [source, last] = all.sources_of_binary.equal_range(key.first); source != last; ++source) {
            list.numbers.emplace(program_id({source->second, key.second}), number);
        }
    }
    return list;
}

} // namespace

std::shared_ptr<const ProgramList> number_programs(std::vector<Recording>& processes) {
    GatheredPrograms all;
    for (const Recording& process : processes) {
        if (process.activity != nullptr) {
            all.add(*process.activity);
        }
    }
    auto list = std::make_shared<const ProgramList>(list_of(all));
    for (Recording& process : processes) {
        if (process.activity != nullptr) {
            auto activity = std::make_shared<Activity>(*process.activity);
            activity->builds.list = list;
            process.activity = std::move(activity);
        }
    }
    return list;
}

} // namespace clgauge::detail
