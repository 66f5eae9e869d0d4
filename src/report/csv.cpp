#include "report/csv.hpp"

#include "report/tuning_table.hpp"
#include "results/json_names.hpp"
#include "results/text.hpp"
#include "results/throughput.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// The cells that depend on a measurement, in the three places where the row has them.
struct FigureCells {
    std::string unit_to_stddev = ",,,,,,,,";
    std::string interval = ",";
    std::string calls_and_rates = ",,,,,";
    std::string calls_and_subject = ",,";
    std::string note = {};
};

FigureCells figure_cells(const TestResult& test, const std::string& key, const Measurement& measurement) {
    const std::optional<TimeUnit> unit = test.unit_for(key, measurement);
    const auto place = static_cast<std::size_t>(unit.value_or(TimeUnit::ns));
    const auto scaled = [&](Number number) {
        return std::isfinite(number.as<double>()) ? shifted_text(number, 3 * static_cast<int>(place)) : "";
    };
    const auto exact = [](const auto& number) { return number ? exact_text(*number) : ""; };
    const bool adds_up = measurement.kind() != Measurement::Kind::stamp;
    const std::optional<Interval> interval = adds_up ? measurement.median_interval() : std::nullopt;
    const Details& details = measurement.details();
    const Throughput rates = throughput_of(test, measurement);
    const std::string accuracy =
        details.estimated ? join_present({"estimated", margin_text(measurement)}, " to within ")
        : details.sensor
            ? fmt::format("to within {} from {} in {:.3g} s",
                          percent_text(details.margin.value_or(0) / measurement.mean(), 1),
                          counted(details.sensor->updates, "update"), static_cast<double>(details.sensor->ns) / 1e9)
            : "";
    const bool is_batched = test.batch > 1 && measurement.kind() == Measurement::Kind::total && measurement.count() > 1;
    const std::string batches =
        is_batched ? fmt::format("each sample is the mean of {} calls: p99 and max are those of batches", test.batch)
                   : "";
    return {fmt::format("{},{},{},{},{},{},{},{},{}", unit ? time_unit_names[place] : csv_text(measurement.unit()),
                        measurement.count(), adds_up ? scaled(measurement.sum()) : "", scaled(measurement.min()),
                        adds_up ? scaled(measurement.median()) : "", adds_up ? scaled(measurement.mean()) : "",
                        adds_up ? scaled(measurement.quantile(0.99)) : "", scaled(measurement.max()),
                        adds_up && measurement.count() > 1 ? scaled(measurement.stddev()) : ""),
            interval ? scaled(interval->low) + "," + scaled(interval->high) : ",",
            fmt::format("{},{},{},{},{},{}", exact(details.calls), exact(rates.bytes_per_second),
                        exact(rates.items_per_second), exact(rates.flops_per_second), exact(rates.bandwidth_share),
                        exact(rates.arithmetic_share)),
            fmt::format("{},{},{}", details.calls ? exact_text(test.per_call(*details.calls)) : "",
                        subject_names[static_cast<std::size_t>(details.subject)], csv_text(details.shape)),
            join_present({accuracy, details.partial ? "partial" : "", batches,
                          rates.bandwidth_share > 1.0 ? "over the peak bandwidth, so from a cache" : ""},
                         "; ")};
}

std::string note_cell(const TestResult& test, const std::string& key, const FigureCells& figures) {
    std::vector<std::string> notes{figures.note};
    if (const auto gap = test.measurements.unmeasured().find(key); gap != test.measurements.unmeasured().end()) {
        notes.push_back(fmt::format("{} unmeasured: {}", gap->second.count, gap->second.reason));
    }
    for (const Warning& warning : test.warnings) {
        notes.push_back(std::string{"warning: "} + warning_kind_names[static_cast<std::size_t>(warning.kind)]);
    }
    notes.push_back(test.errors.empty() ? "" : test.errors.front().substr(0, 1000));
    return csv_text(join_present(notes, "; "));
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
    return header + ",median_low,median_high,stopped,tuned,calls,bytes_per_second,items_per_second,"
                    "flops_per_second,bandwidth_share,arithmetic_share,calls_per_iteration,subject,shape,note,run:"
                    "device,run:driver,run:host,run:date,"
                    "run:command,run:seed,run:complete\r\n";
}

std::vector<std::string> csv_rows(const TestResult& test, const std::vector<std::string>& parameters,
                                  const Context& context) {
    const std::string name = csv_text(test.name);
    const std::string values = csv_value_cells(test.parameters, parameters);
    const std::string run = context_cells(test, context);
    std::vector<std::string> rows;
    const auto add_row = [&](const std::string& key, const FigureCells& figures) {
        // The columns `instrument` and `measurement` are the two halves of the key.
        const std::size_t slash = key.find('/');
        rows.push_back(fmt::format(
            "{},{},{},{},{}{},{},{},{},{},{},{},{},", name, name_of(test.status), csv_text(key.substr(0, slash)),
            csv_text(slash != std::string::npos ? key.substr(slash + 1) : ""), figures.unit_to_stddev, values,
            figures.interval, test.stop ? stop_reason_names[static_cast<std::size_t>(test.stop->reason)] : "",
            csv_text(point_text(test.tuned)), figures.calls_and_rates, figures.calls_and_subject,
            note_cell(test, key, figures), run));
    };
    for (const auto& [key, measurement] : test.measurements) {
        add_row(key, figure_cells(test, key, measurement));
    }
    for (const auto& [key, gap] : test.measurements.unmeasured()) {
        if (test.measurements.find(key) == nullptr) {
            add_row(key, {});
        }
    }
    if (rows.empty()) {
        add_row({}, {});
    }
    return rows;
}

const char* csv_ending(bool complete) {
    return complete ? "true\r\n" : "false\r\n";
}

} // namespace clgauge::detail
