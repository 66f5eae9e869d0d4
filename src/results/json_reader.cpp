#include "record/resource_fields.hpp"
#include "results/json.hpp"
#include "results/json_names.hpp"
#include "results/json_reading.hpp"
#include "results/sites.hpp"
#include "results/text.hpp"
#include "results/tuning_json.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

Samples samples_of(const StoredJson& json) {
    Samples samples;
    for (const StoredJson& sample : member(json, "raw")) {
        samples.add(number_of(sample));
    }
    const std::uint64_t count = count_of(json.at("count"));
    std::uint64_t held = samples.count;
    for (const StoredJson& bucket : member(json, "sketch")) {
        samples.sketch.add(bucket.at(0).get<double>(), count_of(bucket.at(1)));
        held += count_of(bucket.at(1));
    }
    // Many stamps have only their extremes, and the tally of a running program may be a few samples ahead.
    const bool is_held =
        json.contains("raw") ? samples.count == count : held > count / 2 || json.value("kind", "") == "stamp";
    if (count == 0 || !is_held) {
        throw Error{"a measurement's samples do not add up to its count"};
    }
    if (samples.count != 0) {
        return samples;
    }
    samples.count = count;
    samples.sum = json.contains("sum") ? number_of(json["sum"]) : Number{json.value("mean", 0.0L) * samples.count};
    samples.min = number_of(json.at("min"));
    samples.max = number_of(json.at("max"));
    if (samples.min > samples.max) {
        throw Error{"a measurement's min is over its max"};
    }
    samples.squared_deviations = std::pow(json.value("stddev", 0.0L), 2) * (samples.count - 1);
    return samples;
}

/// Files of version 0.1.0 have no subject for the first three of these keys, and none for any unmeasured key.
Subject subject_of(const std::string& key, const StoredJson& json) {
    static const std::map<std::string, Subject> by_key{{"CPU clock/CPU time", Subject::cpu_time},
                                                       {"OpenCLMemoryUsage/allocated", Subject::allocated_memory},
                                                       {"OpenCLMemoryUsage/peak", Subject::peak_memory},
                                                       {"OpenCLTimer/[kernels]", Subject::all_kernels}};
    const auto found = by_key.find(key);
    return found != by_key.end() ? found->second
                                 : enumerator<Subject>(subject_names, json.value("subject", "other"), Subject::other);
}

SlowFrame stored_slow_frame(const StoredJson& json) {
    return {json.at("id").get<std::uint64_t>(),
            json.at("begin_ns").get<std::uint64_t>(),
            json.at("latency_ns").get<std::uint64_t>(),
            json.value("stage", ""),
            subject_of({}, json),
            known<std::uint64_t>(json, "stage_ns").value_or(0),
            known<std::uint64_t>(json, "usual_ns").value_or(0)};
}

Measurement measurement_of(const std::string& key, const StoredJson& json) {
    Measurement measurement{samples_of(json), json.at("unit").get<std::string>(),
                            enumerator<Measurement::Kind>(kind_names, json.value("kind", "total"))};
    Details& details = measurement.details();
    details.subject = subject_of(key, json);
    // Files of version 0.1.0 do not say that more of a rate is better.
    details.more_is_better = json.value("more_is_better", false) || details.subject == Subject::frame_rate ||
                             details.subject == Subject::work_per_energy;
    details.name = json.value("name", "");
    details.region = json.value("region", "");
    details.variant = json.value("variant", "");
    details.shape = json.value("shape", "");
    details.calls = known<std::uint64_t>(json, "calls");
    details.bytes = known<std::uint64_t>(json, "bytes");
    details.order = known<std::uint32_t>(json, "order");
    details.deadline = known<std::uint64_t>(json, "deadline");
    details.margin = known<double>(json, "margin");
    details.estimated = json.value("estimated", false);
    details.partial = json.value("partial", false);
    for (const auto& [name, field] : resource_fields) {
        details.resources.*field = known<std::uint64_t>(member(json, "resources"), name);
    }
    details.sites = sites_of(json);
    for (const StoredJson& frame : member(json, "slowest_frames")) {
        details.slowest_frames.push_back(stored_slow_frame(frame));
    }
    if (json.contains("window_ns")) {
        details.sensor = {json["window_ns"].get<std::uint64_t>(), json.at("updates").get<std::uint64_t>(),
                          known<double>(json, "busy_share"), known<bool>(json, "in_total")};
    }
    if (json.contains("commands")) {
        const StoredJson& commands = json["commands"];
        details.commands.emplace().first = known<double>(commands, "first");
        if (commands.contains("median")) {
            details.commands->later = {commands["median"].get<double>(), commands.at("p99").get<double>(),
                                       commands.at("max").get<double>()};
        }
    }
    return measurement;
}

std::vector<DeviceDescription> devices_of(const StoredJson& json) {
    std::vector<DeviceDescription> devices;
    for (const StoredJson& device : member(json, "devices")) {
        devices.push_back({device.value("name", ""), device.value("type", ""), device.value("vendor", ""),
                           device.value("version", ""), device.value("driver", ""), device.value("platform", ""),
                           device.value("ordinal", 0U), device.value("pci", ""), device.value("uuid", "")});
    }
    return devices;
}

void read_sampling(const StoredJson& json, TestResult& test) {
    test.iterations = count_of(json.value("iterations", StoredJson(0U)));
    test.batch = std::max<std::uint64_t>(count_of(json.value("batch", StoredJson(1U))), 1);
    test.warmup = known<std::uint64_t>(json, "warmup");
    test.has_default_timer = json.value("default_timer", false);
    test.cold = json.value("cold", false);
    if (const StoredJson& stopped = member(json, "stopped"); !stopped.empty()) {
        test.stop = {enumerator<StopReason>(stop_reason_names, stopped.value("reason", ""), StopReason::iterations),
                     stopped.value("time", "") == "device", stopped.value("precision", 0.0),
                     known<double>(stopped, "reached")};
    }
    for (const StoredJson& warning : member(json, "warnings")) {
        test.warnings.push_back(
            {enumerator<WarningKind>(warning_kind_names, warning.value("kind", ""), WarningKind::other),
             warning.value("message", "")});
    }
}

/// In the order in which the name has them.
Parameters parameters_of(const StoredJson& json, const std::string& name) {
    std::multimap<std::size_t, Parameters::value_type> placed;
    for (const auto& entry : member(json, "parameters").items()) {
        const std::string spelled = test_name({}, {{entry.key(), ""}});
        placed.emplace(std::min(name.find(spelled), name.find(":" + spelled.substr(1))),
                       Parameters::value_type{entry.key(), value_of(entry.value())});
    }
    Parameters parameters;
    for (const auto& entry : placed) {
        parameters.push_back(entry.second);
    }
    return parameters;
}

Context context_of(const StoredJson& json) {
    const StoredJson& host = member(json, "host");
    Context context{json.value("version", ""),
                    json.value("date", ""),
                    json.value("command", std::vector<std::string>{}),
                    {host.value("name", ""), host.value("system", ""), host.value("architecture", ""),
                     host.value("processor", ""), host.value("cores", 0U)},
                    devices_of(json),
                    json.value("seed", std::uint64_t{0})};
    if (const StoredJson& shards = member(json, "shards"); !shards.empty()) {
        context.shards = {count_of(shards.at("count")), shards.at("held").get<std::vector<std::uint64_t>>(),
                          shards.value("suite", "")};
    }
    return context;
}

TypicalRepeat stored_typical_repeat(const StoredJson& json) {
    TypicalRepeat repeat{json.at("start_ns").get<std::uint64_t>(), json.at("ns").get<std::uint64_t>(),
                         json.at("shown_ns").get<std::uint64_t>()};
    for (const auto& [key, events] : {std::pair{"commands", &repeat.commands}, std::pair{"calls", &repeat.calls}}) {
        for (const StoredJson& event : member(json, key)) {
            events->push_back({event.at("kind").get<std::string>(), event.value("name", ""),
                               static_cast<std::uint32_t>(count_of(event.at("lane"))),
                               event.at("start_ns").get<std::int64_t>(), event.at("ns").get<std::uint64_t>(),
                               event.value("site", "")});
        }
    }
    return repeat;
}

Loop stored_loop(const StoredJson& json) {
    Loop loop;
    loop.repeats = count_of(json.at("repeats"));
    loop.start_ns = json.at("start_ns").get<std::uint64_t>();
    loop.end_ns = json.value("end_ns", loop.start_ns);
    loop.period_ns = json.at("period_ns").get<std::uint64_t>();
    loop.launches = count_of(json.at("launches"));
    loop.transfers = count_of(json.at("transfers"));
    loop.kernels_ns = known<std::uint64_t>(json, "kernels_ns");
    loop.transfers_ns = known<std::uint64_t>(json, "transfers_ns");
    loop.busy_ns = known<std::uint64_t>(json, "busy_ns");
    for (const StoredJson& kernel : member(json, "kernels")) {
        loop.kernels.push_back(
            {kernel.at("name").get<std::string>(), count_of(kernel.at("calls")), kernel.at("ns").get<std::uint64_t>()});
    }
    loop.idle_ns = json.value("idle_ns", loop.idle_ns);
    loop.start_skipped = json.value("start_skipped", false);
    loop.repeats_estimated = json.value("repeats_estimated", false);
    loop.times_estimated = json.value("times_estimated", false);
    if (const StoredJson& typical = member(json, "typical"); !typical.empty()) {
        loop.typical = stored_typical_repeat(typical);
    }
    return loop;
}

std::vector<Advice> stored_advice(const StoredJson& list) {
    std::vector<Advice> all;
    for (const StoredJson& json : list) {
        all.push_back({json.at("rule").get<std::string>(), json.at("message").get<std::string>(),
                       count_of(json.at("count")), sites_of(json)});
        if (const auto ns = known<std::uint64_t>(json, "saves_ns")) {
            all.back().saving = {*ns, known<std::uint64_t>(json, "margin"),
                                 known<std::uint64_t>(json, "saves_a_repeat_ns"), json.value("share", 0.0)};
        }
    }
    return all;
}

TestResult test_of(const std::string& name, Parameters parameters, const StoredJson& json) {
    using Texts = std::vector<std::string>;
    TestResult test{name, std::move(parameters),
                    enumerator<Status>(status_names, json.at("status").get<std::string>())};
    read_sampling(json, test);
    read_tuning(json, test);
    test.host = json.value("host", "");
    test.errors = json.value("errors", Texts{});
    test.infos = json.value("infos", Texts{});
    test.cold_ns = known<std::uint64_t>(json, "cold_ns");
    test.bytes = known<std::uint64_t>(json, "bytes");
    test.items = known<std::uint64_t>(json, "items");
    test.flops = known<std::uint64_t>(json, "flops");
    test.peak_bytes_per_second = known<double>(json, "peak_bytes_per_second");
    test.peak_flops_per_second = known<double>(json, "peak_flops_per_second");
    test.whole_program = json.value("whole_program", false);
    test.wraps_measures = json.value("wraps_measures", false);
    test.rejected = known<std::uint64_t>(json, "rejected").value_or(0);
    if (const StoredJson& program = member(json, "program"); !program.empty()) {
        test.program = {program.at("name").get<std::string>(), program.at("wall_ns").get<std::uint64_t>(),
                        program.value("wrapper", false)};
    }
    if (const StoredJson& loop = member(json, "loop"); !loop.empty()) {
        test.loop = stored_loop(loop);
    }
    if (json.contains("advice")) {
        test.advice = stored_advice(json["advice"]);
    }
    test.devices = devices_of(json);
    for (const auto& unit : member(json, "shown_in").items()) {
        test.time_units[unit.key()] = enumerator<TimeUnit>(time_unit_names, unit.value().get<std::string>());
    }
    for (const auto& entry : member(json, "measurements").items()) {
        Measurement measurement = measurement_of(entry.key(), entry.value());
        measurement.details().series = member(member(json, "series"), entry.key().c_str()).value("points", Series{});
        test.measurements.add(entry.key(), std::move(measurement));
    }
    for (const auto& gap : member(json, "unmeasured").items()) {
        test.measurements.unmeasured(gap.key(), gap.value().value("reason", ""),
                                     gap.value().at("count").get<std::uint64_t>(), subject_of(gap.key(), gap.value()));
    }
    for (const std::string& note : json.value("notes", Texts{})) {
        test.measurements.note(note);
    }
    return test;
}

} // namespace

TestResult from_json_line(const std::string& line) {
    try {
        const StoredJson json = StoredJson::parse(line);
        return test_of(json.value("name", ""), {}, json);
    } catch (const StoredJson::exception& error) {
        throw Error{std::string{"cannot read a result: "} + error.what()};
    }
}

Results results_of(const Document& document) {
    if (!document.json.contains("tests") || !document.json["tests"].is_object()) {
        document.refuse(document.json.contains("comparison")
                            ? "it holds a comparison, not results. Name the runs' own files."
                            : "it holds no tests. Name a file that --json-file wrote.");
    }
    Results results;
    document.within("its context", [&] {
        results.context = context_of(member(document.json, "context"));
        results.complete = document.json.value("complete", false);
    });
    for (const std::string& name : document.test_names) {
        document.within(fmt::format("its test '{}'", name), [&] {
            const StoredJson& json = document.json["tests"].at(name);
            results.tests.push_back(test_of(name, parameters_of(json, name), json));
        });
    }
    return results;
}

Results read_results(const std::string& path) {
    return results_of(Document{path});
}

} // namespace clgauge::detail
