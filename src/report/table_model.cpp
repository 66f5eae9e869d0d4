#include "report/table_model.hpp"

#include "os/strings.hpp"
#include "report/tuning_table.hpp"
#include "results/text.hpp"
#include "stats/sample_shape.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string facts_of(const TestResult& test) {
    const bool was_sampled = test.iterations != 0 && !test.whole_program;
    const StopReason reason = test.stop ? test.stop->reason : StopReason::iterations;
    const std::string batch = test.batch > 1 ? " of " + counted(test.batch, "call") : "";
    return join_present(
        {was_sampled ? counted(test.iterations, "iteration") + batch : "", test.cold ? "cold" : "",
         test.stop && reason == StopReason::precision ? fmt::format("within {:g}%", test.stop->precision * 100) : "",
         reason == StopReason::max_time ? "out of time" : ""},
        " · ");
}

/// A command that has no time is missing from several keys. Each reason is given once, for the shortest of them.
void add_unmeasured(std::vector<Message>& messages, const TestResult& test, const TableStyle& style) {
    std::map<std::string, std::vector<std::string>> by_reason;
    const std::string* outer = nullptr;
    for (const auto& [key, gap] : test.measurements.unmeasured()) {
        if (outer == nullptr || !starts_with(key, *outer + " ")) {
            outer = &key;
            by_reason[gap.reason].push_back(
                fmt::format("{} ({})", gap.subject == Subject::overhead ? key : key.substr(key.find('/') + 1),
                            count_text(gap.count)));
        }
    }
    for (auto& [reason, keys] : by_reason) {
        if (constexpr std::size_t most = 4; keys.size() > most && !style.everything && !style.for_page) {
            keys[most - 1] = fmt::format("{} more", keys.size() - most + 1);
            keys.resize(most);
        }
        messages.push_back({"unmeasured", Tone::warning, join_present(keys, ", ") + ": " + reason});
    }
}

std::vector<Message> messages_of(const TestResult& test, const TableStyle& style) {
    const bool is_failed_case = is_failure(test.status) && !test.whole_program;
    std::vector<Message> messages;
    messages.reserve(test.errors.size());
    for (const std::string& error : test.errors) {
        messages.push_back({"error", is_failure(test.status) ? Tone::bad : Tone::faint, error});
    }
    if (!is_failed_case) {
        add_unmeasured(messages, test, style);
    }
    for (const Warning& warning : test.warnings) {
        if (style.warnings && shows_numbers(test)) {
            messages.push_back({"warning", Tone::warning, warning.message});
        }
    }
    if (!style.remarks) {
        return messages;
    }
    for (const std::string& info : test.infos) {
        messages.push_back({"info", Tone::faint, info});
    }
    for (const std::string& note : test.measurements.notes()) {
        if (!is_failed_case && std::find(test.errors.begin(), test.errors.end(), note) == test.errors.end()) {
            messages.push_back({"note", Tone::warning, note});
        }
    }
    std::uint64_t stamps = 0;
    for (const auto& entry : test.measurements) {
        stamps += entry.second.kind() == Measurement::Kind::stamp ? 1U : 0U;
    }
    if (stamps != 0) {
        messages.push_back({"info", Tone::faint, counted(stamps, "timestamp key") + " are in the JSON and the CSV"});
    }
    return messages;
}

} // namespace

TableModel table_model(const TestResult& test, const TableStyle& style) {
    const bool shows = shows_numbers(test);
    return {facts_of(test),
            shows ? time_table(test, style) : Table{},
            loop_table(test, style),
            shows ? frame_table(test, style) : Table{},
            shows ? power_table(test) : Table{},
            search_table(test, style),
            style.for_page && test.search ? trials_table(*test.search, style) : Table{},
            standings_table(test),
            messages_of(test, style),
            advice_cards(test, style),
            verdict_on(test)};
}

bool shows_numbers(const TestResult& test) {
    return test.whole_program || !(is_failure(test.status) || test.status == Status::expected_failure);
}

std::string figure_text(const TestResult& test, const std::string& key, const Measurement& measurement, double value,
                        const TableStyle& style) {
    return measurement.unit() != "ns" ? quantity_text(value, measurement.unit())
           : style.for_page           ? time_text(value)
                                      : time_text(value, test.unit_for(key, measurement));
}

const char* mark_of(const Measurement& measurement) {
    const Details& details = measurement.details();
    return details.estimated ? "~" : details.partial && measurement.kind() == Measurement::Kind::total ? ">" : "";
}

std::string reach_text(const Measurement& measurement) {
    const std::optional<double> reach = relative_half_width(measurement.samples());
    return reach && measurement.median() != 0 ? percent_text(*reach, 1) : "";
}

std::string margin_text(const Measurement& measurement) {
    const std::optional<double> margin = measurement.details().margin;
    return margin && measurement.sum() > 0 ? percent_text(*margin / measurement.sum().as<double>(), 1) : "";
}

std::string join_present(const std::vector<std::string>& parts, const char* separator) {
    std::string text;
    for (const std::string& part : parts) {
        text.append(text.empty() || part.empty() ? "" : separator).append(part);
    }
    return text;
}

} // namespace clgauge::detail
