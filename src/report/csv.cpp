#include "report/csv.hpp"

#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "results/throughput.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Returns the cells from `instrument` to `stddev`. The first two are the halves of the key.
std::string measurement_cells(const TestResult& test, const std::string& key, const Measurement* measurement) {
    const std::size_t slash = key.find('/');
    const std::string names =
        csv_text(key.substr(0, slash)) + "," + csv_text(slash != std::string::npos ? key.substr(slash + 1) : "");
    if (measurement == nullptr) {
        return names + ",,,,,,,,,";
    }
    const std::optional<TimeUnit> unit = test.unit_for(key, *measurement);
    const auto place = static_cast<std::size_t>(unit.value_or(TimeUnit::ns));
    const auto cell = [&](Number number) {
        return std::isfinite(number.as<double>()) ? shifted_text(number, 3 * static_cast<int>(place)) : "";
    };
    const bool adds_up = measurement->kind() != Measurement::Kind::stamp;
    return fmt::format("{},{},{},{},{},{},{},{},{},{}", names,
                       unit ? time_unit_names[place] : csv_text(measurement->unit()), measurement->count(),
                       adds_up ? cell(measurement->sum()) : "", cell(measurement->min()),
                       adds_up ? cell(measurement->median()) : "", adds_up ? cell(measurement->mean()) : "",
                       adds_up ? cell(measurement->quantile(0.99)) : "", cell(measurement->max()),
                       adds_up && measurement->count() > 1 ? cell(measurement->stddev()) : "");
}

std::string interval_cells(const TestResult& test, const std::string& key, const Measurement* measurement) {
    const bool has_median = measurement != nullptr && measurement->kind() != Measurement::Kind::stamp;
    const std::optional<Interval> interval = has_median ? measurement->median_interval() : std::nullopt;
    if (!interval) {
        return ",";
    }
    const int digits = 3 * static_cast<int>(test.unit_for(key, *measurement).value_or(TimeUnit::ns));
    return shifted_text(interval->low, digits) + "," + shifted_text(interval->high, digits);
}

/// Returns the cells from `calls` to `note`.
std::string remark_cells(const TestResult& test, const std::string& key, const Measurement* measurement) {
    std::vector<std::string> notes;
    if (measurement != nullptr && measurement->details().estimated) {
        notes.push_back(join_present({"estimated", margin_text(*measurement)}, " to within "));
    } else if (measurement != nullptr && measurement->details().sensor) {
        const Details& details = measurement->details();
        notes.push_back(fmt::format(
            "to within {} from {} in {:.3g} s", percent_text(details.margin.value_or(0) / measurement->mean(), 1),
            counted(details.sensor->updates, "update"), static_cast<double>(details.sensor->ns) / 1e9));
    }
    if (measurement != nullptr && measurement->details().partial) {
        notes.emplace_back("partial");
    }
    if (const auto gap = test.measurements.unmeasured().find(key); gap != test.measurements.unmeasured().end()) {
        notes.push_back(fmt::format("{} unmeasured: {}", gap->second.count, gap->second.reason));
    }
    for (const Warning& warning : test.warnings) {
        notes.push_back(std::string{"warning: "} + warning_kind_names[static_cast<std::size_t>(warning.kind)]);
    }
    if (!test.errors.empty()) {
        notes.push_back(test.errors.front().substr(0, 1000));
    }
    const auto cell = [](const auto& number) { return number ? exact_text(*number) : ""; };
    const Throughput rates = measurement != nullptr ? throughput_of(test, *measurement) : Throughput{};
    return fmt::format("{},{},{},{}", cell(measurement != nullptr ? measurement->details().calls : std::nullopt),
                       cell(rates.bytes_per_second), cell(rates.items_per_second), csv_text(join_present(notes, "; ")));
}

/// The command is cut, since every row repeats it and it may itself list a value for each row.
std::string start_of_command(const std::vector<std::string>& command) {
    std::size_t room = 1000;
    std::vector<std::string> words;
    for (const std::string& word : command) {
        if (word.size() > room) {
            words.push_back(word.substr(0, room));
            return command_text(words) + "…";
        }
        room -= std::min(room, words.emplace_back(word).size() + 1);
    }
    return command_text(words);
}

std::string context_cells(const TestResult& test, const Context& context) {
    std::string devices;
    std::string drivers;
    for (const DeviceDescription& device : test.devices) {
        const char* const separator = &device == test.devices.data() ? "" : "; ";
        devices.append(separator).append(device.name);
        drivers.append(separator).append(device.driver);
    }
    return fmt::format("{},{},{},{},{},{}", csv_text(devices), csv_text(drivers),
                       csv_text(test.host.empty() ? context.host.name : test.host), csv_text(context.date),
                       csv_text(start_of_command(context.command)), context.seed);
}

} // namespace

std::string csv_text(const std::string& text) {
    std::string cell = valid_utf8(text);
    // Spreadsheets skip white space first. A leading ' is doubled too, so that a reader can always take one off.
    const std::size_t first = cell.find_first_not_of(" \t\r\n");
    const bool is_formula =
        first != std::string::npos && std::string_view{"=+-@"}.find(cell[first]) != std::string_view::npos;
    if (is_formula || (!cell.empty() && std::string_view{"\t\r'"}.find(cell[0]) != std::string_view::npos)) {
        cell.insert(0, "'");
    }
    // Where ';' or a tab is the separator, an unquoted one would begin a new cell.
    if (cell.find_first_of(",\"\r\n;\t") == std::string::npos) {
        return cell;
    }
    std::string quoted = "\"";
    for (const char letter : cell) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

std::string csv_value_cells(const Parameters& parameters, const std::vector<std::string>& columns) {
    std::string cells;
    for (const std::string& column : columns) {
        cells += ',';
        for (const auto& [name, value] : parameters) {
            if (name == column) {
                const std::optional<double> number = value.as<double>();
                cells += number && std::isfinite(*number) ? value_text(value) : csv_text(value_text(value));
            }
        }
    }
    return cells;
}

std::string csv_header(const std::vector<std::string>& parameters) {
    std::string header = "test,status,instrument,measurement,unit,count,sum,min,median,mean,p99,max,stddev";
    for (const std::string& name : parameters) {
        header += "," + csv_text("param:" + name);
    }
    return header + ",median_low,median_high,stopped,tuned,calls,bytes_per_second,items_per_second,note,run:device,run:"
                    "driver,run:host,run:date,run:command,"
                    "run:seed,run:complete\r\n";
}

std::vector<std::string> csv_rows(const TestResult& test, const std::vector<std::string>& parameters,
                                  const Context& context) {
    const std::string name = csv_text(test.name);
    const std::string values = csv_value_cells(test.parameters, parameters);
    const std::string run = context_cells(test, context);
    std::vector<std::string> rows;
    const auto add_row = [&](const std::string& key, const Measurement* measurement) {
        rows.push_back(fmt::format("{},{},{}{},{},{},{},{},{},", name, name_of(test.status),
                                   measurement_cells(test, key, measurement), values,
                                   interval_cells(test, key, measurement),
                                   test.stop ? stop_reason_names[static_cast<std::size_t>(test.stop->reason)] : "",
                                   csv_text(point_text(test.tuned)), remark_cells(test, key, measurement), run));
    };
    for (const auto& [key, measurement] : test.measurements) {
        add_row(key, &measurement);
    }
    for (const auto& [key, gap] : test.measurements.unmeasured()) {
        if (test.measurements.find(key) == nullptr) {
            add_row(key, nullptr);
        }
    }
    if (rows.empty()) {
        add_row({}, nullptr);
    }
    return rows;
}

const char* csv_ending(bool complete) {
    return complete ? "true\r\n" : "false\r\n";
}

} // namespace clgauge::detail
