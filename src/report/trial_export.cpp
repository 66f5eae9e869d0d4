#include "report/trial_export.hpp"

#include "report/csv.hpp"
#include "results/json_building.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {

std::vector<std::string> tunable_names(const std::vector<TestResult>& tests) {
    struct Row {
        const Parameters& parameters;
    };
    std::vector<Row> rows;
    for (const TestResult& test : tests) {
        if (test.search && !test.search->trials.empty()) {
            rows.push_back({test.search->trials.front().point});
        }
    }
    return parameter_names(rows);
}

std::string trials_csv_header(const std::vector<std::string>& tunables) {
    std::string header = "test,trial";
    for (const std::string& name : tunables) {
        header += "," + csv_text("tuned:" + name);
    }
    return header + ",invalidity,reason,cut_short,build_ns,objective,unit,value\r\n";
}

std::string trials_csv_rows(const TestResult& test, const std::vector<std::string>& tunables) {
    std::string rows;
    for (std::size_t index = 0; test.search && index < test.search->trials.size(); ++index) {
        const Trial& trial = test.search->trials[index];
        rows += fmt::format(
            "{},{}{},{},{},{},{},{},{},{}\r\n", csv_text(test.name), index + 1, csv_value_cells(trial.point, tunables),
            invalidity_names[static_cast<std::size_t>(trial.invalidity)], csv_text(trial.reason), trial.cut_short,
            trial.build_ns ? exact_text(*trial.build_ns) : "", csv_text(test.search->objective),
            csv_text(test.search->unit), trial.value ? exact_text(*trial.value) : "");
    }
    return rows;
}

std::vector<std::string> t4_entries(const TestResult& test) {
    constexpr double ns_in_a_ms = 1e6;
    std::vector<std::string> entries;
    for (std::size_t index = 0; test.search && index < test.search->trials.size(); ++index) {
        const SearchRecord& record = *test.search;
        const Trial& trial = record.trials[index];
        Json json{{"test", test.name},
                  {"configuration", to_json(trial.point)},
                  {"times", {{"runtimes", Json::array()}}},
                  {"invalidity", invalidity_names[static_cast<std::size_t>(trial.invalidity)]},
                  {"correctness", trial.value ? 1 : 0},
                  {"measurements", Json::array()},
                  {"objectives", Json::array({record.objective})}};
        if (trial.build_ns) {
            // The schema has the first name, and Kernel Tuner's own files the second.
            for (const char* name : {"compilation_time", "compilation"}) {
                json["times"][name] = static_cast<double>(*trial.build_ns) / ns_in_a_ms;
            }
        }
        const bool is_time = record.unit == "ns";
        const double scale = is_time ? ns_in_a_ms : 1;
        // A stored trial may lack its samples. Its wall times are samples of one objective only.
        for (const double sample :
             trial.samples.empty() && record.objective == "wall" ? trial.runtimes : trial.samples) {
            json["times"]["runtimes"].push_back(sample / scale);
        }
        if (trial.value) {
            json["measurements"].push_back(
                {{"name", record.objective}, {"value", *trial.value / scale}, {"unit", is_time ? "ms" : record.unit}});
        }
        entries.push_back("\n" + dump(json));
    }
    return entries;
}

} // namespace clgauge::detail
