#include "tune/replay/tuner_entries.hpp"

#include "os/strings.hpp"
#include "results/json_reading.hpp"
#include "tune/replay/point_status.hpp"
#include "tune/replay/space_parts.hpp"

#include <cmath>
#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

/// Samples count as their mean, which is what Kernel Tuner makes of them.
std::optional<double> measured_number(const StoredJson& value) {
    if (value.is_string()) {
        return parse_exactly<double>(trimmed(value.get_ref<const std::string&>()));
    }
    const auto is_number = [](const StoredJson& sample) { return sample.is_number(); };
    if (value.is_object() || value.empty() || !std::all_of(value.begin(), value.end(), is_number)) {
        return std::nullopt;
    }
    double sum = 0;
    for (const StoredJson& sample : value) { // The library takes a lone number as a list of one.
        sum += sample.get<double>();
    }
    return sum / static_cast<double>(value.size());
}

std::string text_member(const StoredJson& object, const char* key) {
    const StoredJson& found = member(object, key);
    return found.is_string() ? found.get<std::string>() : "";
}

/// The tuners write an objective as a name, or as a list of names.
void add_objectives(std::set<std::string>& all, const StoredJson& names) {
    for (const StoredJson& name : names) {
        if (name.is_string()) {
            all.insert(name.get<std::string>());
        }
    }
}

void add_measurement(TunerEntry& entry, const std::string& name, const StoredJson& value, const std::string& unit) {
    // Kernel Tuner puts a word such as RuntimeFailedConfig in the place of its objective, or under `__error__`.
    const std::string word = value.is_string() ? value.get<std::string>() : "";
    if (!entry.failure && (ends_with(word, "Config") || (name == "__error__" && !value.is_null()))) {
        entry.failure = failure_named(word);
    }
    const std::optional<double> number = measured_number(value);
    if (!entry.failure && name == "time" && number >= 1e20) { // Its early versions gave a failure this time.
        entry.failure.emplace();
    }
    if (number && std::isfinite(*number)) {
        entry.measurements[name] = {*number, unit};
    }
}

TunerEntries cache_entries(const std::string& path, const StoredJson& json) {
    const StoredJson& keys = member(json, "tune_params_keys");
    const StoredJson& cache = member(json, "cache");
    if (!keys.is_array() || !std::all_of(keys.begin(), keys.end(), [](auto& key) { return key.is_string(); }) ||
        !cache.is_object()) {
        refuse_recording(path, "it is damaged: 'tune_params_keys' must list names, and 'cache' must be an object.");
    }
    TunerEntries file{keys.get<std::vector<std::string>>(), {}, {}};
    const std::set<std::string> parameters{file.parameters.begin(), file.parameters.end()};
    if (parameters.size() < file.parameters.size()) {
        refuse_recording(path, "it is damaged: 'tune_params_keys' has a name twice.");
    }
    std::set<std::string> objectives;
    add_objectives(objectives, member(json, "objective"));
    file.objectives.assign(objectives.begin(), objectives.end());
    for (const auto& [key, fields] : cache.get_ref<const StoredJson::object_t&>()) {
        TunerEntry& entry = file.entries.emplace_back(TunerEntry{"the entry " + cell_text(key), &fields});
        for (auto field = fields.begin(); fields.is_object() && field != fields.end(); ++field) {
            const std::string& name = field.key();
            if (parameters.count(name) == 0 && name != "times") {
                add_measurement(entry, name, *field, name == "time" || ends_with(name, "_time") ? "ms" : "");
            }
        }
    }
    return file;
}

/// BAT says `config` and `validity`, and has its one measurement under `objective`.
TunerEntry t4_entry(const StoredJson& result, std::size_t number, const std::string& time_unit) {
    TunerEntry entry{fmt::format("result {}", number),
                     &member(result, result.contains("config") ? "config" : "configuration")};
    const std::string validity = text_member(result, result.contains("validity") ? "validity" : "invalidity");
    entry.failure = validity.empty() ? std::nullopt : failure_named(validity);
    const StoredJson& correctness = member(result, "correctness");
    if (!entry.failure && (measured_number(correctness) == 0.0 || correctness == false)) {
        entry.failure = {Invalidity::correctness, "its correctness is 0"};
    }
    const StoredJson& measurements = member(result, "measurements");
    for (const StoredJson& measurement : measurements) {
        const std::string name = text_member(measurement, "name");
        const std::string unit = text_member(measurement, "unit");
        const bool takes_time_unit = unit.empty() && (name == "time" || ends_with(name, "_time"));
        add_measurement(entry, name, member(measurement, "value"), takes_time_unit ? time_unit : unit);
    }
    if (result.contains("objective")) {
        add_measurement(entry, "objective", member(result, "objective"), "");
    } else if (!result.contains("measurements")) { // The schema asks only for the times.
        add_measurement(entry, "time", member(member(result, "times"), "runtimes"), time_unit);
    }
    return entry;
}

TunerEntries entries_of_t4(const std::string& path, const StoredJson& results, const std::string& time_unit) {
    TunerEntries file;
    std::set<std::string> parameters;
    std::set<std::string> objectives;
    const std::string first_test = results.empty() ? "" : text_member(results.front(), "test");
    for (const StoredJson& result : results) {
        if (const std::string test = text_member(result, "test"); test != first_test) {
            refuse_recording(path, several_searches_text(first_test, test));
        }
        const StoredJson& point =
            *file.entries.emplace_back(t4_entry(result, file.entries.size() + 1, time_unit)).configuration;
        for (auto field = point.begin(); point.is_object() && field != point.end(); ++field) {
            parameters.insert(field.key());
        }
        add_objectives(objectives, member(result, "objectives"));
    }
    file.parameters.assign(parameters.begin(), parameters.end());
    file.objectives.assign(objectives.begin(), objectives.end());
    return file;
}

const char* other_json_text(const StoredJson& json) {
    if (json.contains("format")) {
        return "it is one of clgauge's own files, such as results, presets or a tuning log. Replay what --t4-file or "
               "--trials-file wrote; 'clgauge report' writes them from results too.";
    }
    if (json.contains("Results")) {
        return "it is in KTT's own JSON format. Save the results with OutputFormat::JSON_T4.";
    }
    return "it is JSON, but neither a cache of Kernel Tuner, with 'tune_params_keys' and 'cache', nor a T4 file, whose "
           "'results' each have a 'configuration'. Name one of those, or a CSV file.";
}

} // namespace

TunerEntries tuner_entries_of(const std::string& path, const StoredJson& json) {
    if (json.contains("tune_params_keys") && json.contains("cache")) {
        return cache_entries(path, json);
    }
    const StoredJson& results = json.is_array() ? json : member(json, "results");
    const auto is_t4 = [](const StoredJson& result) {
        return result.contains("configuration") || result.contains("config");
    };
    if (!results.is_array() || (!results.empty() && std::none_of(results.begin(), results.end(), is_t4))) {
        refuse_recording(path, other_json_text(json));
    }
    return entries_of_t4(path, results, text_member(member(json, "metadata"), "timeunit"));
}

} // namespace clgauge::detail
