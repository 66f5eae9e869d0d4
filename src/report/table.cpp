#include "report/table.hpp"

#include "os/strings.hpp"
#include "report/frame_table.hpp"
#include "report/grid.hpp"
#include "report/power_table.hpp"
#include "report/table_rows.hpp"
#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "results/throughput.hpp"
#include "stats/sample_shape.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sstream>

namespace clgauge::detail {
namespace {

using Align = Grid::Align;
using Cells = std::vector<std::string>;

std::string in_words(Status status) {
    std::string words = name_of(status);
    std::replace(words.begin(), words.end(), '_', ' ');
    return words;
}

Tone tone_of(Status status) {
    return is_failure(status) ? Tone::bad : status == Status::passed ? Tone::good : Tone::warning;
}

std::string joined(const Cells& parts, const char* separator) {
    Cells present;
    std::copy_if(parts.begin(), parts.end(), std::back_inserter(present),
                 [](const auto& part) { return !part.empty(); });
    return fmt::format("{}", fmt::join(present, separator));
}

class RowCells {
public:
    RowCells(const TestResult& test, const TableRow& row) : test_(test), row_(row), measurement_(row.measurement) {}

    /// calls, median, ±, share, remarks
    Cells over_iterations() const {
        if (measurement_ == nullptr) {
            return {label(), calls(row_.calls)};
        }
        const auto median = measurement_->median().as<double>();
        const std::optional<double> reach = relative_reach(measurement_->samples());
        return {label(),        calls(measurement_->details().calls),
                marked(median), reach && median != 0 ? percent_text(*reach, 1) : "",
                share(),        remarks()};
    }

    /// calls, total, share, first, median, p99, max, remarks
    Cells of_one_iteration() const {
        if (measurement_ == nullptr) {
            return {label(), calls(row_.calls), row_.sum ? time_text(*row_.sum) : ""};
        }
        CommandTimes times = measurement_->details().commands.value_or(CommandTimes{});
        if (measurement_->kind() == Measurement::Kind::per_launch || measurement_->count() > 1) {
            times.later = {measurement_->median().as<double>(), measurement_->quantile(0.99).as<double>(),
                           measurement_->max().as<double>()};
        }
        const bool is_level = measurement_->kind() == Measurement::Kind::level;
        const auto later = [&](double CommandTimes::Later::*which) {
            return times.later ? value((*times.later).*which) : "";
        };
        return {label(),
                calls(measurement_->details().calls),
                marked(is_level ? measurement_->mean() : measurement_->sum().as<double>()),
                share(),
                times.first ? value(*times.first) : "",
                later(&CommandTimes::Later::median),
                later(&CommandTimes::Later::p99),
                later(&CommandTimes::Later::max),
                remarks()};
    }

private:
    std::string label() const {
        return std::string(2 * static_cast<std::size_t>(row_.depth), ' ') + shortened(printable(row_.label), 48);
    }
    std::string share() const { return row_.share ? percent_text(*row_.share) : ""; }

    std::string calls(std::optional<std::uint64_t> count) const {
        return count ? mean_count_text(test_.per_call(*count)) : "";
    }

    std::string value(double number) const {
        return measurement_->unit() == "ns" ? time_text(number, test_.unit_for(row_.key, *measurement_))
                                            : quantity_text(number, measurement_->unit());
    }

    std::string marked(double number) const {
        const Details& details = measurement_->details();
        const bool is_short = details.partial && measurement_->kind() == Measurement::Kind::total;
        return (details.estimated ? "~" : is_short ? ">" : "") + value(number);
    }

    std::string remarks() const {
        const Details& details = measurement_->details();
        const Throughput rates = throughput_of(test_, *measurement_);
        const auto sum = measurement_->sum().as<double>();
        return joined({details.bytes ? quantity_text(std::round(test_.per_call(*details.bytes)), "B") : "",
                       rates.bytes_per_second ? rate_text(*rates.bytes_per_second, "B") : "",
                       rates.items_per_second ? rate_text(*rates.items_per_second, "items") : "",
                       !details.estimated          ? ""
                       : details.margin && sum > 0 ? "estimate ±" + percent_text(*details.margin / sum, 1)
                                                   : "estimate",
                       details.partial ? "partial" : "", row_.remark},
                      ", ");
    }

    const TestResult& test_;
    const TableRow& row_;
    const Measurement* measurement_;
};

bool shows_numbers(const TestResult& test) {
    return test.whole_program || !(is_failure(test.status) || test.status == Status::expected_failure);
}

Grid grid_of(const TestResult& test, const TableStyle& style) {
    const bool once = test.iterations == 1;
    const Grid::Column labels{"", Align::left, 22};
    const Grid::Column remarks{"", Align::left};
    Grid grid =
        once ? Grid{{labels,
                     {"calls"},
                     {"total", Align::right, 9},
                     {"share"},
                     {"first"},
                     {"median"},
                     {"p99"},
                     {"max"},
                     remarks}}
             : Grid{{labels, {"calls"}, {"median", Align::right, 9}, {"±", Align::right, 5}, {"share"}, remarks}};
    if (!shows_numbers(test)) {
        return grid;
    }
    for (const TableRow& row : table_rows(test, style.everything)) {
        const RowCells cells{test, row};
        const bool stands_for_several = row.measurement == nullptr && row.calls;
        grid.add(once ? cells.of_one_iteration() : cells.over_iterations(),
                 stands_for_several ? Tone::faint : Tone::plain);
    }
    if (test.cold_ns) {
        const auto unit = test.time_units.find("Wall clock");
        const auto ns = static_cast<double>(*test.cold_ns);
        grid.add(
            {"cold call, wall clock", "", unit != test.time_units.end() ? time_text(ns, unit->second) : time_text(ns)},
            Tone::faint);
    }
    return grid;
}

std::string heading_of(const TestResult& test, std::size_t width, const TableStyle& style) {
    Cells facts;
    for (const DeviceDescription& device : test.devices) {
        facts.push_back(shortened(printable(device.name), 40));
    }
    if (test.iterations != 0 && !test.whole_program) {
        facts.push_back(counted(test.iterations, "iteration") +
                        (test.batch > 1 ? " of " + counted(test.batch, "call") : ""));
    }
    facts.emplace_back(test.cold ? "cold" : "");
    if (test.stop && test.stop->reason == StopReason::precision) {
        facts.push_back(fmt::format("within {:g}%", test.stop->precision * 100));
    } else if (test.stop && test.stop->reason == StopReason::max_time) {
        facts.emplace_back("out of time");
    }
    const std::string name = printable(test.name);
    const bool shows_status =
        test.status != Status::passed || (test.iterations == 0 && !test.whole_program && !test.search);
    const std::string status = shows_status ? "  " + in_words(test.status) : "";
    const std::string right = joined(facts, " · ");
    const std::size_t used = width_of(name) + status.size() + width_of(right);
    const std::string padding(right.empty() ? 0 : std::max(width, used + 3) - used, ' ');
    return painted(name, Tone::strong, style.colour) + painted(status, tone_of(test.status), style.colour) + padding +
           painted(right, Tone::faint, style.colour) + "\n";
}

/// A build log keeps its lines.
std::string remark(const std::string& kind, const std::string& text, Tone tone, const TableStyle& style) {
    std::istringstream lines{text};
    std::string line;
    std::getline(lines, line);
    std::string result = "  " + painted(kind + ":", tone, style.colour) + " " + printable(line) + "\n";
    while (std::getline(lines, line)) {
        result += "    " + printable(line) + "\n";
    }
    return result;
}

/// A command that has no time is missing from several keys. Each reason is given once, for the shortest of them.
std::string gaps_of(const TestResult& test, const TableStyle& style) {
    std::map<std::string, Cells> by_reason;
    const std::string* outer = nullptr;
    for (const auto& [key, gap] : test.measurements.unmeasured()) {
        if (outer == nullptr || !starts_with(key, *outer + " ")) {
            outer = &key;
            by_reason[gap.reason].push_back(fmt::format(
                "{} ({})", key == "Overhead/time" ? key : key.substr(key.find('/') + 1), count_text(gap.count)));
        }
    }
    std::string text;
    for (auto& [reason, keys] : by_reason) {
        if (constexpr std::size_t most = 4; keys.size() > most && !style.everything) {
            keys[most - 1] = fmt::format("{} more", keys.size() - most + 1);
            keys.resize(most);
        }
        text += remark("unmeasured", joined(keys, ", ") + ": " + reason, Tone::warning, style);
    }
    return text;
}

std::string measured_part(const TestResult& test, const TableStyle& style) {
    const Grid grid = grid_of(test, style);
    std::string text = heading_of(test, std::max<std::size_t>(grid.width() + 2, 72), style);
    for (const std::string& line : grid.lines(style.colour)) {
        text += "  " + line + "\n";
    }
    for (const auto lines_of : {frame_lines, power_lines}) {
        for (const std::string& line : shows_numbers(test) ? lines_of(test, style.colour) : Cells{}) {
            text += "  " + line + "\n";
        }
    }
    for (const std::string& error : test.errors) {
        text += remark("error", error, is_failure(test.status) ? Tone::bad : Tone::faint, style);
    }
    if (test.whole_program || !is_failure(test.status)) {
        text += gaps_of(test, style);
    }
    for (const Warning& warning : style.warnings&& shows_numbers(test) ? test.warnings : std::vector<Warning>{}) {
        text += remark("warning", warning.message, Tone::warning, style);
    }
    if (!style.remarks) {
        return text;
    }
    for (const std::string& info : test.infos) {
        text += remark("info", info, Tone::faint, style);
    }
    for (const std::string& note : test.measurements.notes()) {
        if (std::find(test.errors.begin(), test.errors.end(), note) == test.errors.end() &&
            !(is_failure(test.status) && !test.whole_program)) {
            text += remark("note", note, Tone::warning, style);
        }
    }
    const auto is_stamp = [](const auto& entry) { return entry.second.kind() == Measurement::Kind::stamp; };
    if (const auto stamps = std::count_if(test.measurements.begin(), test.measurements.end(), is_stamp)) {
        text += remark("info",
                       counted(static_cast<std::uint64_t>(stamps), "timestamp key") + " are in the JSON and the CSV",
                       Tone::faint, style);
    }
    return text;
}

} // namespace

std::string table_of(const TestResult& test, const TableStyle& style) {
    std::string text = measured_part(test, style);
    for (const auto lines_of : {search_lines, standing_lines}) {
        for (const std::string& line : lines_of(test, style.colour)) {
            text += line.empty() ? "\n" : "  " + line + "\n";
        }
    }
    return text + "\n";
}

std::string summary_of(const StatusCounts& counts, const std::vector<std::string>& failures, bool complete,
                       const TableStyle& style) {
    Cells parts;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const auto status = static_cast<Status>(i);
        if (counts[i] != 0) {
            parts.push_back(painted(count_text(counts[i]) + " " + in_words(status), tone_of(status), style.colour));
        }
    }
    if (!complete) {
        parts.push_back(painted("incomplete: the run had not reached its end", Tone::warning, style.colour));
    }
    std::string text = parts.empty() ? "" : joined(parts, ", ") + "\n";
    for (std::size_t i = 0; i < std::min<std::size_t>(failures.size(), 20); ++i) {
        text += "  " + painted(printable(failures[i]), Tone::bad, style.colour) + "\n";
    }
    return text;
}

} // namespace clgauge::detail
