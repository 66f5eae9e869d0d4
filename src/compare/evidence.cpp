// Picks from each test the measurements that a comparison judges or explains.
#include "compare/evidence.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Names the totals, which are judged without --gate. Returns null for any other measurement.
const char* label_of_total(const Details& details) {
    static const std::map<Subject, const char*> labels{
        {Subject::wall_time, "wall clock"},       {Subject::cpu_time, "CPU time"},
        {Subject::all_kernels, "kernels"},        {Subject::all_transfers, "transfers"},
        {Subject::peak_memory, "peak memory"},    {Subject::allocated_memory, "allocated"},
        {Subject::frame_latency, "frame latency"}};
    const auto found = labels.find(details.subject);
    return is_total_energy(details)                           ? "energy"
           : found != labels.end() && details.variant.empty() ? found->second
                                                              : nullptr;
}

bool is_one_command(const Details& details) {
    return (details.subject == Subject::kernel || details.subject == Subject::transfer) && details.variant.empty();
}

} // namespace

CaseEvidence* Evidence::entry_for(Side side, const TestResult& test) {
    if (places_.count(test.name) == 0 && filter_ && !filter_->is_in(test.name)) {
        return nullptr;
    }
    if (places_.try_emplace(test.name, cases_.size()).second) {
        cases_.emplace_back().name = test.name;
    }
    CaseEvidence& entry = cases_[places_[test.name]];
    CaseEvidence::SideEvidence& seen = entry.sides[side];
    if (is_failure(test.status)) {
        seen.failure = name_of(test.status) + (test.errors.empty() ? "" : ": " + test.errors.front().substr(0, 200));
    } else {
        seen.other_status = name_of(test.status);
    }
    for (const DeviceDescription& device : test.devices) {
        seen.devices.insert(fmt::format("{} (driver {})", device.name, device.driver));
    }
    if (test.cold) {
        seen.conditions.insert("was measured with --cold");
    }
    for (const Warning& warning : test.warnings) {
        if (warning.kind == WarningKind::debug_build) {
            seen.conditions.insert("is a debug build");
        }
    }
    return &entry;
}

void Evidence::add(Side side, const TestResult& test) {
    CaseEvidence* const entry = entry_for(side, test);
    if (entry == nullptr || test.status != Status::passed) {
        return;
    }
    const std::size_t run = entry->sides[side].runs++;
    if (run == run_limit) {
        throw Error{
            fmt::format("there are over {} runs of '{}' on one side, which is the limit. Name a folder with fewer.",
                        run_limit, test.name)};
    }
    for (const auto& [key, measurement] : test.measurements) {
        const Details& details = measurement.details();
        const char* const total = label_of_total(details);
        const auto [gated, is_new] = gated_.try_emplace(key);
        if (is_new) {
            gated->second =
                measurement.kind() != Measurement::Kind::stamp && (gate_ ? gate_->is_in(key) : total != nullptr);
        }
        if (!gated->second && !is_one_command(details) && details.subject != Subject::all_kernels) {
            continue;
        }
        const auto [place, is_first] = entry->keys.try_emplace(key);
        KeyEvidence& evidence = place->second;
        if (is_first) {
            evidence.label = total != nullptr                   ? total
                             : is_command_time(details.subject) ? key.substr(key.find('/') + 1)
                                                                : key;
            evidence.unit = measurement.unit();
            evidence.subject = details.variant.empty() ? details.subject : Subject::other;
            evidence.is_gated = gated->second;
        }
        // The other side may have been built before its instrument set this flag.
        evidence.more_is_better = evidence.more_is_better || details.more_is_better;
        evidence.has_other_unit = evidence.has_other_unit || evidence.unit != measurement.unit();
        const auto per_call = [&](std::optional<std::uint64_t> count) {
            return count ? std::optional{test.per_call(*count)} : std::nullopt;
        };
        evidence.batched.insert(test.batch > 1);
        evidence.runs[side][run] = {measurement.median().as<double>(), measurement.mean(), per_call(details.calls),
                                    per_call(details.bytes), details.partial};
    }
}

void Evidence::add_context(Side side, const Context& context) {
    if (!context.host.processor.empty()) {
        hosts_[side].insert(context.host.processor);
    }
}

} // namespace clgauge::detail
