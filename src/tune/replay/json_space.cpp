// Turns a tuner's entries into axes and values, for one of their measurements.
#include "tune/replay/json_space.hpp"

#include "os/strings.hpp"
#include "results/json_reading.hpp"
#include "results/text.hpp"
#include "stats/rank_tests.hpp"
#include "tune/replay/name_meaning.hpp"
#include "tune/replay/python_json.hpp"
#include "tune/replay/space_parts.hpp"
#include "tune/replay/spreadsheet.hpp"
#include "tune/replay/tuner_entries.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// 16, 16.0 and "16" are one value, as they are in a sheet. A list counts as its text.
Value setting_of(const StoredJson& json) {
    Value value = json.is_structured() || json.is_null() ? Value{json.dump()} : value_of(json);
    if (const std::optional<std::string> text = value.as<std::string>()) {
        const std::optional<std::int64_t> whole = parse_exactly<std::int64_t>(*text);
        return whole && std::to_string(*whole) == *text ? Value{*whole} : value;
    }
    const double* const real = std::get_if<double>(&value.variant());
    const bool is_whole = real != nullptr && std::trunc(*real) == *real && std::fabs(*real) < 0x1p63;
    return is_whole ? Value{static_cast<std::int64_t>(*real)} : value;
}

class EntrySpaceReader {
public:
    EntrySpaceReader(std::string path, TunerEntries file) : path_(std::move(path)), file_(std::move(file)) {}

    RecordedSpace read(const std::string& objective) {
        if (file_.entries.empty()) {
            refuse("it holds no point. Let the tuner run for longer.");
        }
        if (file_.parameters.empty() || file_.parameters.size() > max_recorded_parameters) {
            refuse("it has {}, and a replay takes 1 to {}.", counted(file_.parameters.size(), "parameter"),
                   max_recorded_parameters);
        }
        const std::vector<Coordinates> points = read_axes();
        choose_objective(objective);
        read_values(points);
        list_points(recorded_);
        return std::move(recorded_);
    }

private:
    template <typename... Parts>
    [[noreturn]] void refuse(fmt::format_string<Parts...> cause, Parts&&... parts) const {
        refuse_recording(path_, fmt::format(cause, std::forward<Parts>(parts)...));
    }

    /// Returns the point of each entry.
    std::vector<Coordinates> read_axes() {
        std::vector<Coordinates> points(file_.entries.size());
        for (const std::string& name : file_.parameters) {
            std::map<Value::Variant, std::uint32_t> indices;
            std::vector<Value> values;
            std::vector<std::uint32_t> rows;
            for (const TunerEntry& entry : file_.entries) {
                const auto found = entry.configuration->find(name);
                if (found == entry.configuration->end()) {
                    refuse("{} lacks the parameter {}. Add it, or delete the entry.", entry.place, cell_text(name));
                }
                const Value value = setting_of(*found);
                const auto added = indices.try_emplace(value.variant(), static_cast<std::uint32_t>(values.size()));
                rows.push_back(added.first->second);
                if (added.second) {
                    values.push_back(value);
                }
            }
            recorded_.space.axes.push_back(sorted_axis(name, values, rows));
            for (std::size_t row = 0; row < rows.size(); ++row) {
                points[row].push_back(rows[row]);
            }
        }
        return points;
    }

    void choose_objective(const std::string& objective) {
        std::map<std::string, std::string> units;
        for (const TunerEntry& entry : file_.entries) {
            for (auto each = entry.measurements.begin(); !entry.failure && each != entry.measurements.end(); ++each) {
                units.try_emplace(each->first, each->second.unit);
            }
        }
        if (units.empty()) {
            refuse("no point both worked and has a measurement.");
        }
        std::vector<std::string> names;
        names.reserve(units.size());
        for (const auto& entry : units) {
            names.push_back(entry.first);
        }
        const AskedObjective asked{objective, names};
        std::string& name = recorded_.objective;
        name = asked.index ? names[*asked.index] : asked.name.empty() ? own_objective(names) : asked.name;
        if (units.count(name) == 0) {
            const bool is_parameter = std::count(file_.parameters.begin(), file_.parameters.end(), name) > 0;
            refuse("{} is {}. It has {}; name one with --objective.", cell_text(name),
                   is_parameter ? "a parameter, not a measurement" : "none of its measurements", names_text(names));
        }
        const std::optional<UnitOfTime> time = unit_of_time(units[name]);
        recorded_.unit = time ? time->name : units[name];
        const Better better = asked.better != Better::unknown ? asked.better : better_of(name, recorded_.unit);
        if (better == Better::unknown) {
            refuse("it does not say whether less or more of {} is better. Give --objective={} or --objective={}.",
                   cell_text(name), cell_text("min:" + name), cell_text("max:" + name));
        }
        recorded_.more_is_better = better == Better::more;
    }

    /// Where a file names none, Kernel Tuner takes the time.
    std::string own_objective(const std::vector<std::string>& names) const {
        const std::vector<std::string>& candidates = file_.objectives.empty() ? names : file_.objectives;
        if (file_.objectives.empty() && std::count(names.begin(), names.end(), "time") > 0) {
            return "time";
        }
        if (candidates.size() > 1) {
            refuse("it is not clear which is the objective: it has {}. Say which with --objective.",
                   names_text(candidates));
        }
        return candidates.front();
    }

    /// Converts a time to the unit of the first entry.
    double in_one_unit(const TunerEntry& entry, const EntryMeasurement& measurement) const {
        const std::optional<UnitOfTime> from = unit_of_time(measurement.unit);
        const std::optional<UnitOfTime> to = unit_of_time(recorded_.unit);
        if (measurement.unit != recorded_.unit && (!from || !to)) {
            refuse("{} has {} in {}, and an earlier one in {}. Give all one unit.", entry.place,
                   cell_text(recorded_.objective), cell_text(measurement.unit), cell_text(recorded_.unit));
        }
        return from && to ? measurement.value * (from->ns / to->ns) : measurement.value;
    }

    std::variant<double, RecordedFailure> outcome_of(const TunerEntry& entry) const {
        const auto found = entry.measurements.find(recorded_.objective);
        if (entry.failure || found == entry.measurements.end()) {
            return entry.failure.value_or(
                RecordedFailure{Invalidity::runtime, "it has no number for " + cell_text(recorded_.objective)});
        }
        const double value = in_one_unit(entry, found->second);
        // To count it as failed would hide what may be the best point. Only a time cannot really be negative.
        if (value < 0 && !recorded_.more_is_better && !unit_of_time(recorded_.unit)) {
            refuse("{} has {} for {}, and a search needs values over 0. Add a constant to all of them.", entry.place,
                   value, cell_text(recorded_.objective));
        }
        if (value <= 0 || !std::isnormal(value)) {
            return RecordedFailure{Invalidity::runtime, fmt::format("its value, {}, is not over 0", value)};
        }
        return value;
    }

    /// Tuners come back to a point. As among finalists, its median counts, and one failure rules it out.
    void read_values(const std::vector<Coordinates>& points) {
        std::map<Coordinates, std::vector<double>> samples;
        for (std::size_t row = 0; row < points.size(); ++row) {
            std::vector<double>& own = samples[points[row]];
            const std::variant<double, RecordedFailure> outcome = outcome_of(file_.entries[row]);
            if (const double* const value = std::get_if<double>(&outcome)) {
                own.push_back(*value);
            } else {
                recorded_.failures.emplace(points[row], std::get<RecordedFailure>(outcome));
            }
        }
        if (recorded_.failures.size() == samples.size()) {
            refuse("no point has a value over 0 for {}. --objective names another measurement.",
                   cell_text(recorded_.objective));
        }
        for (const auto& [point, values] : samples) {
            recorded_.values[point] =
                recorded_.failures.count(point) == 0 ? std::optional{median_of(values)} : std::nullopt;
        }
        if (samples.size() < points.size()) {
            recorded_.remarks.push_back(
                fmt::format("It has {} of {}: a point's median counts, and one failure rules it out.",
                            counted(points.size(), "result"), counted(samples.size(), "point")));
        }
    }

    std::string path_;
    TunerEntries file_;
    RecordedSpace recorded_;
};

} // namespace

RecordedSpace read_json_space(const std::string& path, std::string_view text, const std::string& objective) {
    const PythonJson parsed{path, trimmed(text)};
    RecordedSpace recorded = EntrySpaceReader{path, tuner_entries_of(path, parsed.json)}.read(objective);
    if (parsed.is_cut_off) {
        recorded.remarks.push_back(fmt::format("The cache was never closed, and ends after {}.",
                                               counted(recorded.values.size(), "whole point")));
    }
    return recorded;
}

} // namespace clgauge::detail
