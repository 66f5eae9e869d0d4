#include "fuzz/targets.hpp"

#include "compare/comparison_json.hpp"
#include "compare/judge.hpp"
#include "framework/plan.hpp"
#include "options/flag_values.hpp"
#include "options/flags.hpp"
#include "os/input_file.hpp"
#include "os/temporary_folder.hpp"
#include "report/comparison/comparison_text.hpp"
#include "report/csv.hpp"
#include "report/gbench.hpp"
#include "report/html.hpp"
#include "report/trial_export.hpp"
#include "results/json_reading.hpp"
#include "results/merge.hpp"
#include "sensors/discovery.hpp"
#include "sensors/total.hpp"
#include "tune/preset_file.hpp"
#include "tune/replay/recorded_space.hpp"
#include "tune/replay/restriction.hpp"
#include "tune/tune_log.hpp"

#include <fstream>
#include <sstream>

namespace fuzz {
namespace {

using namespace clgauge;
using namespace clgauge::detail;

void expect(bool holds, const std::string& what) {
    if (!holds) {
        throw std::logic_error{what};
    }
}

/// For what follows the parser, where not even an `Error` is in order.
template <typename Action>
void never_refused(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        throw std::logic_error{error.what()};
    }
}

void expect_json(const std::string& text) {
    expect(StoredJson::accept(text), "this is not JSON: " + text);
}

std::vector<std::string> lines_of(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

const std::string& folder() {
    static const TemporaryFolder own;
    return own.path();
}

std::string file_with(const std::string& content, const std::string& name = "input") {
    const std::filesystem::path path = folder() + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::filesystem::remove(path); // ext4 writes a file that was truncated to the disk at once
    std::ofstream{path, std::ios::binary} << content;
    return path;
}

std::vector<PlannedCase> plan_for(const ChooseOptions& choose) {
    static const std::deque<CaseDefinition> cases = [] {
        std::deque<CaseDefinition> all(2);
        all[0].name = "Image/blur";
        all[0].dataset = {{"size", "scale", "border", "fast"}, {{64, 0.5, "wrap", true}, {128, 0.5, "clamp", false}}};
        all[1].name = "Matrix/gemm";
        all[1].tunables = {{"tile", {8, 16}}};
        all[0].function = all[1].function = [](Test&) {};
        return all;
    }();
    return plan_cases(cases, choose);
}

/// A letter for the kind of program, and then an argument a line.
void run_flags(const std::string& input) {
    const auto front = static_cast<ProgramKind>(1U << static_cast<unsigned char>(input[0] - 'a') % 11U);
    const Options options = parse_flags(front, lines_of(input));
    if (front == ProgramKind::cases) {
        plan_for(options.choose);
    }
}

void run_set(const std::string& input) {
    ChooseOptions choose;
    for (const std::string& line : lines_of(input)) {
        choose.overrides.push_back(parse_override(line));
    }
    std::set<std::string> names;
    for (const PlannedCase& row : plan_for(choose)) {
        expect(names.insert(row.name).second, "two rows are named " + row.name);
    }
}

void run_filter_id(const std::string& input) {
    ChooseOptions choose;
    choose.ids = parse_ids(input);
    for (const IdRange& range : choose.ids) {
        expect(range.first <= range.last, "a range runs backwards");
    }
    plan_for(choose);
}

void write_comparison(const Comparison& comparison) {
    comparison_table(comparison, true);
    comparison_markdown(comparison);
    comparison_of(Document{file_with(comparison_json(comparison))});
}

void write_results(const Results& results) {
    std::string json = json_opening();
    for (const TestResult& test : results.tests) {
        json += (json.back() == '}' ? "," : "") + json_member(test);
        table_of(test, {});
        table_of(test, {true, true});
        csv_rows(test, parameter_names(results.tests), results.context);
        trials_csv_rows(test, tunable_names(results.tests));
        for (const std::string& row : joined(gbench_rows(test), t4_entries(test))) {
            expect_json(row);
        }
    }
    json += json_closing(results.context, results.complete);
    csv_header(parameter_names(results.tests));
    expect_json(gbench_opening() + gbench_closing(results.context, results.complete));
    results_page({results.tests.begin(), results.tests.end()}, results.context, results.complete);
    expect(read_results(file_with(json)).tests.size() == results.tests.size(), "a test is lost");
}

/// The new side's runs are those of the next test, so that the two differ.
Comparison comparison_within(Results results) {
    Evidence evidence{{}, {}};
    for (const Side side : both_sides) {
        for (int run = 0; run < 5; ++run) {
            std::for_each(results.tests.begin(), results.tests.end(), [&](auto& test) { evidence.add(side, test); });
        }
        for (std::size_t i = 1; i < results.tests.size(); ++i) {
            std::swap(results.tests[i - 1].name, results.tests[i].name);
        }
    }
    return judge(evidence, {});
}

void run_results(const std::string& input) {
    const Document document{file_with(input)};
    if (document.json.contains("comparison")) {
        return never_refused([comparison = comparison_of(document)] { write_comparison(comparison); });
    }
    const Results results = results_of(document);
    never_refused([&] {
        write_results(results);
        write_comparison(comparison_within(results));
    });
    merge_results({{"one.json", results}});
}

void run_presets(const std::string& input) {
    const std::string path = file_with(input);
    const Presets presets{path};
    never_refused([&] {
        presets.nearest("Known/bowl", "Test Device", {{"size", 4}});
        TestResult winner{"test"};
        winner.parameters = {{"size", 3}};
        winner.devices.emplace_back().name = "Test Device";
        Trial& best = winner.search.emplace().best.emplace();
        best.point = {{"x", 77}};
        best.value = 1;
        store_preset(path, "Known/bowl", winner);
        const std::optional<Point> found = Presets{path}.find("Known/bowl", "Test Device", winner.parameters);
        expect(found && found->get<int>("x") == 77, "the winner is lost");
    });
}

void run_tune_log(const std::string& input) {
    const std::string path = file_with(input);
    std::optional<TuneLog> log{path};
    never_refused([&] {
        Evaluation evaluation;
        evaluation.trial.value = 1;
        const std::uint64_t search = log->new_search();
        log->add("Known/bowl", search, evaluation);
        log->flush();
        constexpr std::uint64_t largest_count = (std::uint64_t{1} << 44U) - 1;
        expect(search > largest_count || log.emplace(path).searches_of("Known/bowl").count(search) == 1,
               "the trial is lost");
    });
}

/// Lines of --decimal, --objective and --where, and then the file.
void run_recorded_space(const std::string& input) {
    std::istringstream stream{input};
    std::array<std::string, 4> parts;
    for (std::size_t i = 0; i < 3; ++i) {
        std::getline(stream, parts.at(i));
    }
    parts[3].assign(std::istreambuf_iterator<char>{stream}, {});
    const auto mark = static_cast<DecimalMark>(parts[0].size() % 3);
    const RecordedSpace recorded = read_recorded_space(file_with(parts[3]), parts[1], mark);
    const auto holds = parse_restriction(parts[2].empty() ? "1 < 2" : parts[2], recorded.space.axes);
    never_refused([&] {
        for (const auto& [point, value] : recorded.values) {
            expect(recorded.space.allows(point), "a row is not allowed");
            expect(!value || (*value > 0 && std::isfinite(*value)), "a value is not over 0");
            expect(value.has_value() == (recorded.trial_at(point).invalidity == Invalidity::correct),
                   "a point both failed and worked");
            holds(point);
        }
        recorded.description();
    });
}

constexpr std::array<std::pair<const char*, const char*>, 22> sensor_files{{
    {"class/hwmon/hwmon0/name", "ina3221"},
    {"class/hwmon/hwmon0/in1_label", "VDD_IN"},
    {"class/hwmon/hwmon0/in1_input", "5000"},
    {"class/hwmon/hwmon0/curr1_input", "1200"},
    {"class/hwmon/hwmon0/power1_input", "6000000"},
    {"class/hwmon/hwmon0/energy1_input", "9000000"},
    {"class/hwmon/hwmon0/update_interval", "7"},
    {"class/hwmon/hwmon0/samples", "4"},
    {"class/hwmon/hwmon0/device/uevent", "PCI_SLOT_NAME=0000:03:00.0"},
    {"class/powercap/intel-rapl:0/name", "package-0-die-1"},
    {"class/powercap/intel-rapl:0/energy_uj", "123456789"},
    {"class/powercap/intel-rapl:0/max_energy_range_uj", "262143328850"},
    {"class/powercap/intel-rapl:0:0/name", "dram"},
    {"class/powercap/intel-rapl:0:0/energy_uj", "+4567"},
    {"class/power_supply/BAT0/type", "Battery"},
    {"class/power_supply/BAT0/status", "Discharging"},
    {"class/power_supply/BAT0/current_now", "-800000"},
    {"class/power_supply/BAT0/voltage_now", "12000000"},
    {"bus/iio/devices/iio:device0/in_power0_raw", "120"},
    {"bus/iio/devices/iio:device0/in_power0_scale", "25.0"},
    {"bus/iio/devices/iio:device0/in_power0_offset", "0"},
    {"bus/iio/devices/iio:device0/in_sampling_frequency", "114"},
}};

/// A line for each of those files.
void run_sysfs(const std::string& input) {
    static std::array<std::optional<std::string>, sensor_files.size()> written;
    std::vector<std::string> lines = lines_of(input);
    lines.resize(sensor_files.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (std::exchange(written.at(i), lines[i]) != lines[i]) {
            file_with(lines[i] + "\n", sensor_files.at(i).first);
        }
    }
    never_refused([] {
        FoundRails rails = joined(joined(hwmon_rails(folder()), powercap_rails(folder())),
                                  joined(iio_rails(folder()), battery_rails(folder())));
        make_names_unique(rails);
        std::vector<Candidate> candidates;
        for (const FoundRail& found : rails) {
            expect(found.description.period.value_or(Nanoseconds{}).count() >= 0, "a period is negative");
            EnergyTrace trace{found.description};
            for (std::uint64_t second = 1; found.rail && second <= 2; ++second) {
                trace.add({second * 1'000'000'000, 0, read_safely(*found.rail)});
            }
            for (const EnergyTrace::Point& point : trace.points()) {
                expect(std::isfinite(point.joules), "an energy is no number");
            }
            candidates.push_back(candidate_of(found, trace, true));
        }
        choose_total(candidates, Health::silent);
    });
}

std::string sensor_values(const std::string& chip) {
    std::string text = chip;
    std::for_each(sensor_files.begin() + 1, sensor_files.end(), [&](auto file) { (text += "\n") += file.second; });
    return text;
}

std::string stored(const std::string& name) {
    return read_file(TEST_DATA "/" + name, 1U << 20U);
}

} // namespace

const std::vector<Target>& targets() {
    static const std::vector<Target> all{
        {"flags",
         run_flags,
         {"a\n--filter=^(Image|M.{1,9})/[b-g]+\n--set\nsize=1,2\n--mode=all\n--shard=1/2\n--json-file=a%r%p.json",
          "a\n--case=Matrix/gemm\n--tune\n--budget=30s\n--iterations=5\n--precision=0.5%\n--max-time\n20ms",
          "b\n[tag]\n--each-test\n--instruments=wall_clock_us,pmu\n--log-format=csv\n--help",
          "c\n--deadline=33ms\n--ros-args\n-r\n--\n--trace-limit=2GiB\n--rail-file=meter:mW@0.5:meter.txt",
          "f\n--skip=5\n--sample=16\n--seed=7\n--\nprogram\n--flag",
          "g\n--gate=blur$\n--pairs=9\n--threshold=5\nold\n--vs\nnew",
          "h\n--where=x<3\n--decimal=comma\n--strategy=random\n--replay=space.csv", "i\nold\n-\n--log-level=debug"}},
        {"set", run_set, {"size=640, 1e3,-1\nscale=0.25,2", "border=a:b,c@d\nfast=true,0\ntile=4,4,32"}},
        {"filter_id", run_filter_id, {"0,2", "...,1", "0,1,...,9", " 1 , ..."}},
        {"results", run_results, {stored("format_1.json"), stored("comparison_1.json"), stored("every_field.json")}},
        {"presets", run_presets, {stored("presets_1.json")}},
        {"tune_log", run_tune_log, {stored("tune_log_1.json")}},
        {"recorded_space",
         run_recorded_space,
         {"\n\nx * 2 <= 256 && (layout == 'rows' || x % 4 == 0)\nx,layout,ms\n1024,rows,1234.5\n16,cols,\n",
          "\nms\n1 < x / 3 < 9\nsep=;\n# a note\nx;fast;ms;note\r\n1.024;TRUE;1.234,5;\"a;b\"\r\n16;FALSE;#N/A;\r\n",
          ",,\n\n\n| x | y | ms |\n| 1 | 2 | 1,234 |\n| 1 | 3 | 2,5E-01 |\n",
          ("\n\n\nKernel name,Computation duration (us),Global size,Local size,X,Y,sm__inst.sum,status\n"
           "k,9.25,64,8,1,1,300,ok\nk,7,64,8,1,2,310,failed\nKernel name,Error message,a,b,X,Y,c,d\nk,no,0,0,2,1,,\n"),
          ("\nmax:value\n\ntest,trial,tuned:x,invalidity,objective,unit,value\nt,1,'-a,correct,wall,ns,5\n"
           "t,2,b,compile,wall,ns,\n")}},
        {"tuner_cache",
         run_recorded_space,
         {"\n\nx < 64\n"
          R"({"tune_params_keys": ["x", "y"], "objective": "time", "cache": {)"
          R"("16,a": {"x": 16, "y": "a", "time": 1.5, "times": [1, 2], "GB/s": NaN},)"
          R"("32,b": {"x": 32.0, "y": [1, 2], "time": "RuntimeFailedConfig"}}})",
          "\nGB/s\n\n"
          R"({"tune_params_keys": ["x"], "cache": {"1": {"x": 1, "time": 2, "GB/s": 3},)"
          R"("2": {"x": 2, "__error__": "InvalidConfig"}, "3": {"x)"}},
        {"t4",
         run_recorded_space,
         {"\n\n\n"
          R"({"metadata": {"timeunit": "seconds"}, "results": [{"configuration": {"x": 1, "y": true},)"
          R"("invalidity": "correct", "correctness": 1, "objectives": ["time"],)"
          R"("measurements": [{"name": "time", "value": [1.5, 2], "unit": "us"}]},)"
          R"({"configuration": {"x": 1, "y": true}, "times": {"runtimes": [3, 4]}},)"
          R"({"configuration": {"x": "2", "y": null}, "invalidity": "compile", "measurements": []}]})",
          "\nmin:objective\n\n"
          R"([{"config": {"x": 1}, "validity": "Correct", "objective": 0.5, "test": "a"}])"}},
        {"sysfs",
         run_sysfs,
         {sensor_values("ina3221"), sensor_values("ina226"), sensor_values("amdgpu"), sensor_values("xe"),
          sensor_values("power_meter")}},
    };
    return all;
}

} // namespace fuzz
