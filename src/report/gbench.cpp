#include "report/gbench.hpp"

#include "report/table_model.hpp"
#include "results/json_building.hpp"
#include "results/throughput.hpp"

namespace clgauge::detail {
namespace {

const Measurement* if_usable(const Measurement* measurement) {
    return measurement != nullptr && !measurement->details().partial && measurement->median() > 0 ? measurement
                                                                                                  : nullptr;
}

Json row_of(const std::string& name, const TestResult& test, double real, double cpu, const std::string& label) {
    return {{"name", name},
            {"run_name", name},
            {"run_type", "iteration"},
            {"repetitions", 1},
            {"repetition_index", 0},
            {"threads", 1},
            {"iterations", test.iterations * test.batch},
            {"real_time", real},
            {"cpu_time", cpu},
            {"time_unit", "ns"},
            {"label", label}};
}

} // namespace

std::string gbench_opening() {
    return "{\n  \"benchmarks\": [";
}

std::vector<std::string> gbench_rows(const TestResult& test) {
    if (test.status != Status::passed) {
        return {};
    }
    // A dashboard that has tracked the wall time would take the kernels' time for a speed-up.
    const Measurement* const timed = test.has_default_timer ? nullptr : test.total_of(Subject::all_kernels);
    const Measurement* const kernels = if_usable(timed);
    const Measurement* const wall = if_usable(test.total_of(Subject::wall_time));
    const Measurement* const cpu = if_usable(test.total_of(Subject::cpu_time));
    const auto name_of = [&](const Measurement* time) {
        return time == kernels ? "kernels" : time == wall ? "wall clock" : "CPU time";
    };
    std::vector<std::string> rows;
    // If some kernels were not timed, the wall time does not take their place: a series must keep its meaning.
    const bool lacks_kernels =
        timed != nullptr ? timed->details().partial : !test.has_default_timer && test.lacks(Subject::all_kernels);
    if (const Measurement* const real = kernels != nullptr ? kernels
                                        : wall != nullptr  ? wall
                                                           : cpu;
        real != nullptr && !lacks_kernels) {
        const Measurement* const host = cpu != nullptr ? cpu : wall != nullptr ? wall : real;
        Json row = row_of(test.name, test, real->median().as<double>(), host->median().as<double>(),
                          std::string{"real_time: "} + name_of(real) + ", cpu_time: " + name_of(host));
        const Throughput rates = throughput_of(test, *real);
        set_known(row, "bytes_per_second", rates.bytes_per_second);
        set_known(row, "items_per_second", rates.items_per_second);
        set_known(row, "flops_per_second", rates.flops_per_second);
        std::vector<std::string> estimates{real->details().estimated ? "real_time" : "",
                                           host->details().estimated ? "cpu_time" : ""};
        // No field's name has a '/', so a key that has one cannot take the place of a field.
        for (const auto& [key, measurement] : test.measurements) {
            if (key.find('/') != std::string::npos && !measurement.details().partial &&
                (measurement.kind() == Measurement::Kind::total || measurement.kind() == Measurement::Kind::level)) {
                append(row, key, to_json(measurement.median()));
                estimates.push_back(measurement.details().estimated ? key : "");
            }
        }
        if (const std::string names = join_present(estimates, ", "); !names.empty()) {
            row["label"].get_ref<std::string&>() += "; estimated: " + names;
        }
        rows.push_back("\n    " + dump(row));
    }
    // Dashboards track only times, so a joule is passed off as a second.
    if (const Measurement* const energy = if_usable(test.total_energy())) {
        const double nanojoules = energy->mean() * 1e9;
        const char* const label = energy->details().estimated ? "energy in nJ; estimated" : "energy in nJ";
        rows.push_back("\n    " + dump(row_of(test.name + "/energy_nJ", test, nanojoules, nanojoules, label)));
    }
    return rows;
}

std::string gbench_closing(const Context& context, bool complete) {
    Json json{{"date", context.date},
              {"host_name", context.host.name},
              {"executable", context.command.empty() ? "" : context.command.front()},
              {"num_cpus", context.host.cores},
              {"caches", Json::array()},
              {"library_version", "clgauge " + context.version},
              {"json_schema_version", 1},
              {"complete", complete ? "true" : "false"}};
    if (!context.devices.empty()) {
        json["device"] = context.devices.front().name;
        json["driver"] = context.devices.front().driver;
    }
    return "\n  ],\n  \"context\": " + lines_of(json, 2, 2) + "\n}\n";
}

} // namespace clgauge::detail
