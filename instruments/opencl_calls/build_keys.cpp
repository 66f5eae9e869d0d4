// Splits the time of building by program, and names each program by its kernels.
// Builds that run side by side each count in full, so the parts may add up to more than `[building]`.
// A build with a callback counts until the call returns.
#include "instruments/opencl_calls/build_keys.hpp"

#include "instruments/opencl_timer/variant_labels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

/// Returns each program's launched kernels, with the build options that label them in their own keys.
std::map<std::size_t, std::set<std::string>> launched_by_program(const Activity& activity) {
    std::vector<Variant> variants;
    for (const auto& entry : activity.groups) {
        if (entry.first.first.kind == CommandKind::kernel) {
            variants.push_back(entry.first.first);
        }
    }
    const ProgramList& list = *activity.builds.list;
    const VariantLabels labels{variants, &list};
    std::map<std::size_t, std::set<std::string>> launched;
    for (const Variant& variant : variants) {
        const std::size_t number = list.number_of({variant.program, variant.options});
        const std::string label = labels.of_program(variant);
        launched[number].insert(labelled(variant.name, label != program_label(number) ? label : ""));
    }
    return launched;
}

std::string program_description(const ProgramFacts& facts, const std::set<std::string>& launched) {
    constexpr std::size_t most_names = 3;
    const std::set<std::string>& names = launched.empty() ? facts.kernels : launched;
    std::vector<std::string> words{names.begin(), names.end()};
    words.resize(std::min(words.size(), most_names));
    if (facts.kernels.size() > words.size()) {
        words.back() += fmt::format(" and {} more", facts.kernels.size() - words.size());
    }
    if (facts.origin == ProgramOrigin::binary) {
        words.emplace_back("from a binary");
    } else if (facts.origin == ProgramOrigin::linked) {
        words.emplace_back("linked");
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

void add_builds_of(const std::string& label, const std::string& name, const ProgramFacts& facts, MeasurementsMap& map) {
    for (const bool has_failed : {false, true}) {
        const ledger::BuildTime time = has_failed ? facts.failed : facts.built;
        const std::string variant = has_failed ? label + ", failed" : label;
        SiteCounts sites;
        for (const auto& [site, count] : facts.sites[has_failed ? 1 : 0]) {
            sites.add(site, {count, count});
        }
        if (time.count != 0 || time.ns != 0) {
            Measurement measurement{time.ns, "ns"};
            measurement.details().subject = Subject::build;
            measurement.details().name = name;
            measurement.details().variant = variant;
            measurement.details().calls = time.count;
            measurement.details().sites = sites.ranked(time.count);
            map.add(labelled("[building]", variant), std::move(measurement));
        }
    }
}

} // namespace

void add_build_keys(const Activity& activity, MeasurementsMap& map) {
    const ProgramBuilds& builds = activity.builds;
    if (builds.list == nullptr) {
        return;
    }
    std::map<std::size_t, ProgramFacts> by_number;
    for (const auto& [key, facts] : builds.programs) {
        by_number[builds.list->number_of(key)].add(facts);
    }
    std::map<std::size_t, std::set<std::string>> launched = launched_by_program(activity);
    for (const auto& [number, facts] : by_number) {
        const std::string name = program_description(builds.list->programs[number - 1].second, launched[number]);
        add_builds_of(program_label(number), name, facts, map);
    }
    if (builds.rest) {
        add_builds_of("other programs", "", *builds.rest, map);
        map.note("there were too many programs to tell apart, so the later builds are merged; totals are whole");
    }
}

} // namespace clgauge::detail
