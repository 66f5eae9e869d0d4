#include "compare/evidence.hpp"

#include "os/strings.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// What is judged without --gate.
const std::map<std::string, std::string> totals{
    {"Wall clock/Wall clock time", "wall clock"}, {"CPU clock/CPU time", "CPU time"},
    {"OpenCLTimer/[kernels]", "kernels"},         {"OpenCLTimer/[transfers]", "transfers"},
    {"Power/[total] energy", "energy"},           {"OpenCLMemoryUsage/peak", "peak memory"},
    {"OpenCLMemoryUsage/allocated", "allocated"}, {"Frame/latency", "frame latency"}};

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
    CaseEvidence::OfSide& seen = entry.sides[side];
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

void Evidence::add_unmeasured(Side side, const TestResult& test) {
    entry_for(side, test);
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
        const auto [gated, is_new] = gated_.try_emplace(key);
        if (is_new) {
            gated->second =
                measurement.kind() != Measurement::Kind::stamp && (gate_ ? gate_->is_in(key) : totals.count(key) != 0);
        }
        if (!gated->second && !is_one_command(details) && details.subject != Subject::all_kernels) {
            continue;
        }
        const std::string label = totals.count(key) != 0             ? totals.at(key)
                                  : starts_with(key, "OpenCLTimer/") ? key.substr(key.find('/') + 1)
                                                                     : key;
        const bool is_part = !details.variant.empty() && details.subject != Subject::work_per_energy;
        KeyEvidence& evidence = entry->keys
                                    .try_emplace(key, KeyEvidence{label,
                                                                  measurement.unit(),
                                                                  is_part ? Subject::other : details.subject,
                                                                  gated->second,
                                                                  false,
                                                                  {},
                                                                  {}})
                                    .first->second;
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
