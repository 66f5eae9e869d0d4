#include "results/json.hpp"
#include "results/json_names.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace clgauge::detail {
namespace {

using Json = nlohmann::json;

template <typename Enum, std::size_t Size>
Enum enumerator(const std::array<const char*, Size>& names, const std::string& name) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
        throw Error{"a result holds the unknown word '" + name + "'"};
    }
    return static_cast<Enum>(found - names.begin());
}

Number number_of(const Json& json) {
    return json.is_number_unsigned()  ? Number{json.get<std::uint64_t>()}
           : json.is_number_integer() ? Number{json.get<std::int64_t>()}
                                      : Number{json.get<double>()};
}

template <typename T>
std::optional<T> known(const Json& object, const char* key) {
    const auto found = object.find(key);
    return found != object.end() ? std::optional{found->template get<T>()} : std::nullopt;
}

/// Empty if there is none.
const Json& member(const Json& object, const char* key) {
    static const Json nothing = Json::object();
    const auto found = object.find(key);
    return found != object.end() ? *found : nothing;
}

Samples samples_of(const Json& json) {
    Samples samples;
    for (const Json& sample : member(json, "raw")) {
        samples.add(number_of(sample));
    }
    if (samples.count != 0) {
        return samples;
    }
    for (const Json& bucket : member(json, "sketch")) {
        samples.sketch.add(bucket.at(0).get<double>(), bucket.at(1).get<std::uint64_t>());
    }
    samples.count = json.at("count").get<std::uint64_t>();
    samples.sum = json.contains("sum") ? number_of(json["sum"]) : Number{json.value("mean", 0.0L) * samples.count};
    samples.min = number_of(json.at("min"));
    samples.max = number_of(json.at("max"));
    samples.squared_deviations = std::pow(json.value("stddev", 0.0L), 2) * (samples.count - 1);
    return samples;
}

Measurement measurement_of(const Json& json) {
    Measurement measurement{samples_of(json), json.at("unit").get<std::string>(),
                            enumerator<Measurement::Kind>(kind_names, json.value("kind", "total"))};
    Details& details = measurement.details();
    details.subject = enumerator<Subject>(subject_names, json.value("subject", "other"));
    details.name = json.value("name", "");
    details.region = json.value("region", "");
    details.variant = json.value("variant", "");
    details.shape = json.value("shape", "");
    details.calls = known<std::uint64_t>(json, "calls");
    details.bytes = known<std::uint64_t>(json, "bytes");
    details.margin = known<double>(json, "margin");
    details.estimated = json.value("estimated", false);
    details.partial = json.value("partial", false);
    if (json.contains("window_ns")) {
        details.sensor = {json["window_ns"].get<std::uint64_t>(), json.at("updates").get<std::uint64_t>(),
                          known<double>(json, "busy_share"), known<bool>(json, "in_total")};
    }
    if (json.contains("commands")) {
        const Json& commands = json["commands"];
        details.commands.emplace().first = known<double>(commands, "first");
        if (commands.contains("median")) {
            details.commands->later = {commands["median"].get<double>(), commands.at("p99").get<double>(),
                                       commands.at("max").get<double>()};
        }
    }
    return measurement;
}

TestResult test_of(const Json& json) {
    using Texts = std::vector<std::string>;
    TestResult test;
    test.status = enumerator<Status>(status_names, json.at("status").get<std::string>());
    test.iterations = json.at("iterations").get<std::uint64_t>();
    test.errors = json.value("errors", Texts{});
    test.infos = json.value("infos", Texts{});
    test.cold_ns = known<std::uint64_t>(json, "cold_ns");
    test.bytes = known<std::uint64_t>(json, "bytes");
    test.items = known<std::uint64_t>(json, "items");
    test.whole_program = json.value("whole_program", false);
    for (const Json& device : member(json, "devices")) {
        test.devices.push_back({device.value("name", ""), device.value("type", ""), device.value("vendor", ""),
                                device.value("version", ""), device.value("driver", ""), device.value("platform", ""),
                                device.value("ordinal", 0U), device.value("pci", ""), device.value("uuid", "")});
    }
    for (const auto& unit : member(json, "shown_in").items()) {
        test.time_units[unit.key()] = enumerator<TimeUnit>(time_unit_names, unit.value().get<std::string>());
    }
    for (const auto& entry : member(json, "measurements").items()) {
        Measurement measurement = measurement_of(entry.value());
        measurement.details().series = member(member(json, "series"), entry.key().c_str()).value("points", Series{});
        test.measurements.add(entry.key(), std::move(measurement));
    }
    for (const auto& gap : member(json, "unmeasured").items()) {
        test.measurements.unmeasured(gap.key(), gap.value().value("reason", ""),
                                     gap.value().at("count").get<std::uint64_t>());
    }
    for (const std::string& note : json.value("notes", Texts{})) {
        test.measurements.note(note);
    }
    return test;
}

} // namespace

TestResult from_json_line(const std::string& line) {
    try {
        return test_of(Json::parse(line));
    } catch (const Json::exception& error) {
        throw Error{std::string{"cannot read a result: "} + error.what()};
    }
}

} // namespace clgauge::detail
