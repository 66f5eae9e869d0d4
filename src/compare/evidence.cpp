// Picks from each test the measurements that a comparison judges or explains.
#include "compare/evidence.hpp"

#include "compare/programs.hpp"

#include <fmt/format.h>
#include <numeric>

namespace clgauge::detail {
namespace {

bool is_share_of_whole_frames(const Details& details) {
    return details.subject == Subject::frames_lost && details.more_is_better;
}

/// Latency covers only whole frames, so a program could gain by dropping some. The count of lost frames cannot be
/// judged in its place, since one more than none is an endless ratio.
std::optional<Measurement> share_of_whole_frames(const TestResult& test) {
    const Measurement* const latency = test.total_of(Subject::frame_latency);
    const Measurement* const lost = test.total_of(Subject::frames_lost);
    if (latency == nullptr || lost == nullptr) {
        return std::nullopt;
    }
    const auto whole = static_cast<double>(latency->count());
    Measurement share{100 * whole / (whole + std::max(lost->sum().as<double>(), 0.0)), "%", Measurement::Kind::level};
    share.details().subject = Subject::frames_lost;
    share.details().more_is_better = true;
    return share;
}

/// Names the totals, which are judged without --gate. Returns null for any other measurement.
const char* label_of_total(const Details& details) {
    static const std::map<Subject, const char*> labels{
        {Subject::wall_time, "wall clock"},       {Subject::cpu_time, "CPU time"},
        {Subject::all_kernels, "kernels"},        {Subject::all_transfers, "transfers"},
        {Subject::peak_memory, "peak memory"},    {Subject::allocated_memory, "allocated"},
        {Subject::frame_latency, "frame latency"}};
    const auto found = labels.find(details.subject);
    return is_total_energy(details)                           ? "energy"
           : is_share_of_whole_frames(details)                ? "whole frames"
           : is_time_of_wrapped_process(details)              ? "its OpenCL process"
           : found != labels.end() && details.variant.empty() ? found->second
                                                              : nullptr;
}

bool is_one_command(const Details& details) {
    return (details.subject == Subject::kernel || details.subject == Subject::transfer) && details.variant.empty();
}

} // namespace

Reals KeyEvidence::run_values(Side side, Statistic statistic) const {
    Reals values;
    for (const auto& [run, summary] : runs[side]) {
        values.push_back(value_of(summary, statistic));
    }
    return values;
}

double KeyEvidence::value_of(Side side, Statistic statistic) const {
    const Reals values = run_values(side, statistic);
    if (values.empty()) {
        return 0;
    }
    return statistic == Statistic::overall
               ? std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size())
               : median_of(values);
}

CaseEvidence* Evidence::entry_for(Side side, const TestResult& test) {
    // A wrapper's totals follow the number of samples. The results inside it are judged, and have its status.
    if (test.wraps_measures || (places_.count(test.name) == 0 && filter_ && !filter_->is_in(test.name))) {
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
        seen.other_status = test.status;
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
    CaseEvidence::SideEvidence& seen = entry->sides[side];
    if (++seen.runs > run_limit) {
        throw Error{
            fmt::format("there are over {} runs of '{}' on one side, which is the limit. Name a folder with fewer.",
                        run_limit, test.name)};
    }
    seen.rejected = std::max(seen.rejected, test.rejected);
    for (const auto& [key, measurement] : test.measurements) {
        add_key(*entry, side, test, key, measurement);
    }
    if (const std::optional<Measurement> share = share_of_whole_frames(test)) {
        add_key(*entry, side, test, "Frame/[whole]", *share);
    }
    for (const auto& [key, gap] : test.measurements.unmeasured()) {
        if (const auto gated = gated_.find(key); gated != gated_.end() && gated->second) {
            seen.gaps.emplace(key, gap.reason);
        }
    }
}

void Evidence::add_key(CaseEvidence& entry, Side side, const TestResult& test, const std::string& key,
                       const Measurement& measurement) {
    const Details& details = measurement.details();
    const char* const total = label_of_total(details);
    const auto [gated, is_new] = gated_.try_emplace(key);
    if (is_new) {
        gated->second =
            measurement.kind() != Measurement::Kind::stamp && (gate_ ? gate_->is_in(key) : total != nullptr);
    }
    if (!gated->second && !is_one_command(details) && details.subject != Subject::all_kernels) {
        return;
    }
    const auto [place, is_first] = entry.keys.try_emplace(key);
    KeyEvidence& evidence = place->second;
    if (is_first) {
        evidence.label = total != nullptr                   ? total
                         : is_command_time(details.subject) ? key.substr(key.find('/') + 1)
                                                            : key;
        evidence.unit = measurement.unit();
        evidence.subject = details.variant.empty() ? details.subject : Subject::other;
        evidence.idle_value = is_share_of_whole_frames(details) ? 100 : 0;
        evidence.is_optional = is_time_of_wrapped_process(details);
        evidence.is_gated = gated->second;
    }
    // The other side may have been built before its instrument set this flag.
    evidence.more_is_better = evidence.more_is_better || details.more_is_better;
    evidence.has_other_unit = evidence.has_other_unit || evidence.unit != measurement.unit();
    const auto per_call = [&](std::optional<std::uint64_t> count) {
        return count ? std::optional{test.per_call(*count)} : std::nullopt;
    };
    evidence.batched.insert(test.batch > 1);
    evidence.runs[side][entry.sides[side].runs - 1] = {measurement.median().as<double>(), measurement.mean(),
                                                       per_call(details.calls), per_call(details.bytes),
                                                       details.partial};
}

void Evidence::add_context(Side side, const Context& context) {
    if (!context.host.processor.empty()) {
        hosts_[side].insert(context.host.processor);
    }
}

} // namespace clgauge::detail
