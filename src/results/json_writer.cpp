#include "record/resource_fields.hpp"
#include "results/json.hpp"
#include "results/json_building.hpp"
#include "results/json_names.hpp"
#include "results/sites.hpp"
#include "results/text.hpp"
#include "results/tuning_json.hpp"

namespace clgauge::detail {
namespace {

void add_subject(Json& json, Subject subject) {
    if (subject != Subject::other) {
        json["subject"] = subject_names[static_cast<std::size_t>(subject)];
    }
}

Json slow_frame_json(const SlowFrame& frame) {
    Json json{{"id", frame.id}, {"begin_ns", frame.begin_ns}, {"latency_ns", frame.latency_ns}};
    if (!frame.stage.empty()) {
        json["stage"] = frame.stage;
        add_subject(json, frame.part);
        json["stage_ns"] = frame.stage_ns;
        json["usual_ns"] = frame.usual_ns;
    }
    return json;
}

void add_details(Json& json, const Details& details) {
    add_subject(json, details.subject);
    if (details.more_is_better) {
        json["more_is_better"] = true;
    }
    set_known(json, "name", details.name);
    set_known(json, "region", details.region);
    set_known(json, "variant", details.variant);
    set_known(json, "shape", details.shape);
    set_known(json, "calls", details.calls);
    set_known(json, "bytes", details.bytes);
    set_known(json, "order", details.order);
    set_known(json, "deadline", details.deadline);
    for (const auto& [name, field] : resource_fields) {
        if (const std::optional<std::uint64_t>& fact = details.resources.*field) {
            json["resources"][name] = *fact;
        }
    }
    set_sites(json, details.sites);
    for (const SlowFrame& frame : details.slowest_frames) {
        json["slowest_frames"].push_back(slow_frame_json(frame));
    }
    if (details.commands) {
        Json& commands = json["commands"] = Json::object();
        if (details.commands->first) {
            commands["first"] = to_json(*details.commands->first);
        }
        if (const auto& later = details.commands->later) {
            commands["median"] = to_json(later->median);
            commands["p99"] = to_json(later->p99);
            commands["max"] = to_json(later->max);
        }
    }
    if (details.sensor) {
        json["window_ns"] = details.sensor->ns;
        json["updates"] = details.sensor->updates;
        set_known(json, "busy_share", details.sensor->busy_share);
        set_known(json, "in_total", details.sensor->in_total);
    }
    if (details.estimated) {
        json["estimated"] = true;
    }
    if (details.margin) {
        set_finite(json, "margin", *details.margin);
    }
    if (details.partial) {
        json["partial"] = true;
    }
}

Json measurement_json(const Measurement& measurement) {
    const bool is_stamp = measurement.kind() == Measurement::Kind::stamp;
    Json json = object_with_room(20);
    json["unit"] = measurement.unit();
    json["count"] = measurement.count();
    if (!is_stamp) {
        set_finite(json, "sum", measurement.sum());
    }
    json["min"] = to_json(measurement.min());
    if (!is_stamp) {
        set_finite(json, "median", measurement.median());
        if (const std::optional<Interval> interval = measurement.median_interval()) {
            json["interval"] = {to_json(interval->low), to_json(interval->high)};
        }
        set_finite(json, "mean", measurement.mean());
        set_finite(json, "p99", measurement.quantile(0.99));
    }
    json["max"] = to_json(measurement.max());
    if (!is_stamp && measurement.count() > 1) {
        set_finite(json, "stddev", measurement.stddev());
    }
    if (measurement.details().subject == Subject::frame_latency || measurement.details().order) {
        set_finite(json, "rms", measurement.rms());
    }
    json["kind"] = kind_names[static_cast<std::size_t>(measurement.kind())];
    add_details(json, measurement.details());
    if (measurement.samples().is_exact()) {
        Json& raw = json["raw"] = Json::array();
        for (const Number sample : measurement.raw()) {
            raw.push_back(to_json(sample));
        }
    } else if (!is_stamp) {
        Json& sketch = json["sketch"] = Json::array();
        for (const auto& [middle, count] : measurement.samples().sketch.buckets()) {
            sketch.push_back(Json::array({to_json(middle), count}));
        }
    }
    return json;
}

Json device_list_json(const std::vector<DeviceDescription>& devices) {
    Json list = Json::array();
    for (const DeviceDescription& device : devices) {
        list.push_back({{"name", device.name},
                        {"type", device.type},
                        {"vendor", device.vendor},
                        {"version", device.version},
                        {"driver", device.driver},
                        {"platform", device.platform},
                        {"ordinal", device.ordinal}});
        set_known(list.back(), "pci", device.pci);
        set_known(list.back(), "uuid", device.uuid);
    }
    return list;
}

Json value_json(const Value& value) {
    const auto* const real = std::get_if<double>(&value.variant());
    if (real != nullptr) {
        // As in the test's name.
        return std::isfinite(*real) ? Json(StoredJson::parse(value_text(value))) : Json(value_text(value));
    }
    return std::visit([](const auto& held) { return Json(held); }, value.variant());
}

Json typical_repeat_json(const TypicalRepeat& repeat) {
    Json json{{"start_ns", repeat.start_ns}, {"ns", repeat.ns}, {"shown_ns", repeat.shown_ns}};
    for (const auto& [key, events] : {std::pair{"commands", &repeat.commands}, std::pair{"calls", &repeat.calls}}) {
        for (const RepeatEvent& event : *events) {
            Json entry{{"kind", event.kind}, {"lane", event.lane}, {"start_ns", event.start_ns}, {"ns", event.ns}};
            set_known(entry, "name", event.name);
            set_known(entry, "site", event.site);
            json[key].push_back(std::move(entry));
        }
    }
    return json;
}

Json loop_json(const Loop& loop) {
    Json json{{"repeats", loop.repeats},     {"start_ns", loop.start_ns}, {"end_ns", loop.end_ns},
              {"period_ns", loop.period_ns}, {"launches", loop.launches}, {"transfers", loop.transfers}};
    set_known(json, "kernels_ns", loop.kernels_ns);
    set_known(json, "transfers_ns", loop.transfers_ns);
    set_known(json, "busy_ns", loop.busy_ns);
    for (const auto& [cause, ns] : loop.idle_ns) {
        json["idle_ns"][cause] = ns;
    }
    for (const LoopKernel& kernel : loop.kernels) {
        json["kernels"].push_back({{"name", kernel.name}, {"calls", kernel.calls}, {"ns", kernel.ns}});
    }
    for (const auto& [name, is_set] :
         {std::pair{"start_skipped", loop.start_skipped}, std::pair{"repeats_estimated", loop.repeats_estimated},
          std::pair{"times_estimated", loop.times_estimated}}) {
        if (is_set) {
            json[name] = true;
        }
    }
    if (loop.typical) {
        json["typical"] = typical_repeat_json(*loop.typical);
    }
    return json;
}

Json advice_json(const std::vector<Advice>& all) {
    Json list = Json::array();
    for (const Advice& advice : all) {
        Json json{
            {"rule", advice.rule}, {"message", advice.message}, {"count", advice.count}, {"sites", Json::array()}};
        set_sites(json, advice.sites);
        if (const std::optional<Advice::Saving>& saving = advice.saving) {
            json["saves_ns"] = saving->ns;
            json["basis"] = saving->margin_ns ? "measured" : "estimated";
            set_known(json, "margin", saving->margin_ns);
            set_known(json, "saves_a_repeat_ns", saving->repeat_ns);
            json["share"] = saving->share;
        }
        list.push_back(std::move(json));
    }
    return list;
}

Json test_json(const TestResult& test) {
    Json json = object_with_room(24);
    json["status"] = name_of(test.status);
    json["parameters"] = to_json(test.parameters);
    json["iterations"] = test.iterations;
    json["errors"] = test.errors;
    json["infos"] = test.infos;
    json["notes"] = test.measurements.notes();
    for (const Warning& warning : test.warnings) {
        json["warnings"].push_back(
            {{"kind", warning_kind_names[static_cast<std::size_t>(warning.kind)]}, {"message", warning.message}});
    }
    if (test.stop) {
        json["stopped"] = {{"reason", stop_reason_names[static_cast<std::size_t>(test.stop->reason)]},
                           {"time", test.stop->by_device_time ? "device" : "host"},
                           {"precision", test.stop->precision}};
        set_known(json["stopped"], "reached", test.stop->reached);
    }
    set_known(json, "warmup", test.warmup);
    if (test.batch > 1) {
        json["batch"] = test.batch;
    }
    if (test.has_default_timer) {
        json["default_timer"] = true;
    }
    if (test.cold) {
        json["cold"] = true;
    }
    set_known(json, "host", test.host);
    set_known(json, "cold_ns", test.cold_ns);
    set_known(json, "bytes", test.bytes);
    set_known(json, "items", test.items);
    set_known(json, "flops", test.flops);
    set_known(json, "peak_bytes_per_second", test.peak_bytes_per_second);
    set_known(json, "peak_flops_per_second", test.peak_flops_per_second);
    if (!test.devices.empty()) {
        json["devices"] = device_list_json(test.devices);
    }
    for (const auto& [id, unit] : test.time_units) {
        json["shown_in"][id] = time_unit_names[static_cast<std::size_t>(unit)];
    }
    if (test.whole_program) {
        json["whole_program"] = true;
    }
    if (test.wraps_measures) {
        json["wraps_measures"] = true;
    }
    if (test.rejected != 0) {
        json["rejected"] = test.rejected;
    }
    if (test.program) {
        json["program"] = {{"name", test.program->name}, {"wall_ns", test.program->wall_ns}};
        if (test.program->is_wrapper) {
            json["program"]["wrapper"] = true;
        }
    }
    if (test.loop) {
        json["loop"] = loop_json(*test.loop);
    }
    if (test.advice) {
        json["advice"] = advice_json(*test.advice);
    }
    add_tuning(json, test);
    Json measurements = object_with_room(test.measurements.size());
    for (const auto& [key, measurement] : test.measurements) {
        append(measurements, key, measurement_json(measurement));
        if (!measurement.details().series.empty()) {
            json["series"][key] = {{"unit", measurement.unit()}, {"points", measurement.details().series}};
        }
    }
    Json unmeasured = Json::object();
    for (const auto& [key, gap] : test.measurements.unmeasured()) {
        Json entry{{"count", gap.count}, {"reason", gap.reason}};
        add_subject(entry, gap.subject);
        append(unmeasured, key, std::move(entry));
    }
    json["measurements"] = std::move(measurements);
    json["unmeasured"] = std::move(unmeasured);
    return json;
}

} // namespace

Json to_json(const Point::Entries& parameters) {
    Json json = Json::object();
    for (const auto& [name, value] : parameters) {
        json[name] = value_json(value);
    }
    return json;
}

std::string valid_utf8(const std::string& text) {
    const bool is_ascii =
        std::all_of(text.begin(), text.end(), [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
    return is_ascii ? text : StoredJson::parse(dump(text)).get<std::string>();
}

std::string json_string(const std::string& text) {
    return dump(text);
}

std::string json_opening() {
    return "{\n  \"format\": 1,\n  \"tests\": {";
}

std::string json_member(const TestResult& test) {
    return "\n    " + dump(test.name) + ": " + lines_of(test_json(test), 4, 2);
}

std::string json_closing(const Context& context, bool complete) {
    Json host = Json::object();
    set_known(host, "name", context.host.name);
    set_known(host, "system", context.host.system);
    set_known(host, "architecture", context.host.architecture);
    set_known(host, "processor", context.host.processor);
    if (context.host.cores != 0) {
        host["cores"] = context.host.cores;
    }
    Json json{{"version", context.version},
              {"date", context.date},
              {"command", context.command},
              {"host", host},
              {"devices", device_list_json(context.devices)},
              {"seed", context.seed}};
    if (const std::optional<Shards>& shards = context.shards) {
        json["shards"] = {{"count", shards->count}, {"held", shards->held}, {"suite", shards->suite}};
    }
    return "\n  },\n  \"context\": " + lines_of(json, 2, 2) + ",\n  \"complete\": " + dump(complete) + "\n}\n";
}

std::string to_json_line(const TestResult& test) {
    Json json = test_json(test);
    json["name"] = test.name;
    return dump(json);
}

std::string devices_json(const std::vector<DeviceDescription>& devices) {
    return indented({{"devices", device_list_json(devices)}});
}

} // namespace clgauge::detail
