#include "os/input_file.hpp"
#include "report/csv.hpp"
#include "report/html.hpp"
#include "report/reporter.hpp"
#include "report/table.hpp"
#include "results/json.hpp"
#include "results/text.hpp"
#include "support/catch.hpp"

#include <filesystem>
#include <random>
#include <unistd.h>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

Measurement times(const std::vector<int>& samples, Subject subject, const std::string& name = {},
                  std::optional<std::uint64_t> calls = {}) {
    Measurement measurement{samples.front(), "ns"};
    std::for_each(samples.begin() + 1, samples.end(), [&](int sample) { measurement.merge({sample, "ns"}); });
    measurement.details().subject = subject;
    measurement.details().name = name;
    measurement.details().calls = calls;
    return measurement;
}

TestResult example() {
    TestResult test{"Image/blur@size=8"};
    test.parameters = {{"size", 8}};
    test.iterations = 3;
    test.bytes = 8000;
    test.devices = {{"Some GPU", "GPU", "", "", "1.0", "", 0}};
    test.measurements = {{"Wall clock/Wall clock time", times({400'000, 396'000, 404'000}, Subject::wall_time)},
                         {"OpenCLTimer/[kernels]", times({300'000, 300'000, 300'000}, Subject::all_kernels, "", 6)},
                         {"OpenCLTimer/a", times({999, 999, 999}, Subject::kernel, "a", 3)},
                         {"OpenCLTimer/模糊", times({299'001, 299'001, 299'001}, Subject::kernel, "模糊", 3)}};
    return test;
}

} // namespace

TEST_CASE("the table leads with totals, and its columns line up in any script") {
    TestResult test = example();
    test.measurements.merge(example().measurements);
    test.iterations = 6;
    CHECK(table_of(test, {}) == R"(Image/blur@size=8                                Some GPU · 6 iterations
                          calls     median      ±  share
  wall clock                      400.0 µs   1.0%         20.0 MB/s
  kernels                     2   300.0 µs   0.0%    75%  26.7 MB/s
    模糊                      1   299.0 µs   0.0%    75%
    a                         1     999 ns   0.0%    <1%

)");
}

TEST_CASE("the table shows no numbers for a failed case, and no control byte") {
    TestResult test = example();
    test.status = Status::failed;
    test.errors = {"bad \x1b[2J pixel"};
    const std::string table = table_of(test, {});
    CHECK(!contains(table, "µs"));
    CHECK(contains(table, "error: bad \\x1b[2J pixel"));
}

TEST_CASE("a time takes the unit that its instrument asked for, whatever that instrument is called") {
    TestResult test{"test"};
    test.iterations = 3;
    test.cold_ns = 2000;
    test.measurements = {{"Mine/time", times({1000, 1000, 1000}, Subject::wall_time)},
                         {"Video/latency", times({3000, 3000, 3000}, Subject::frame_latency)}};
    test.time_units = {{"Mine", TimeUnit::ms}, {"Video", TimeUnit::ms}};
    const std::string table = table_of(test, {});
    CHECK(contains(table, "0.002000 ms"));
    CHECK(contains(table, "0.003000 ms"));
    CHECK(!contains(table, "µs"));
}

TEST_CASE("the page has the same model of a test as of its stored copy") {
    TestResult test = example();
    test.parameters.clear();
    test.tuned = {{"width", 8}, {"depth", 0.1F}};
    for (int ns = 1; ns <= 3000; ++ns) {
        test.measurements.add("Mine/many", {ns, "ns"});
    }
    const PageCase live{test};
    CHECK(contains(live.model, "with depth=0.1 width=8"));
    CHECK(PageCase{from_json_line(live.stored)}.model == live.model);
}

TEST_CASE("a file ends with the test that is expected, until its result comes") {
    const Format format = GENERATE(Format::html, Format::json, Format::csv, Format::pretty);
    const std::string path = std::filesystem::temp_directory_path() / ("clgauge-expected-" + std::to_string(getpid()));
    WriteOptions options;
    options.log_format = Format::none;
    options.paths[format] = path;
    Reporter reporter{options, {}};
    TestResult unfinished{"Stand/in"};
    reporter.expect(unfinished);
    CHECK(contains(read_file(path, 1U << 24U), "Stand/in"));
    reporter.add(example());
    reporter.finish(true);
    const std::string text = read_file(path, 1U << 24U);
    CHECK(contains(text, "Image/blur"));
    CHECK(!contains(text, "Stand/in"));
    std::filesystem::remove(path);
}

TEST_CASE("numbers are scaled without gaining a digit") {
    CHECK(time_text(999'960) == "1.000 ms");
    CHECK(time_text(99'996) == "100.0 µs");
    CHECK(time_text(1500, TimeUnit::ms) == "0.001500 ms");
    CHECK(rate_text(204.8e9, "B") == "205 GB/s");
    CHECK(quantity_text(1536, "B") == "1.500 KiB");
    CHECK(shifted_text(std::uint64_t{1'800'000'000'000'000'001}, 6) == "1800000000000.000001");
    CHECK(shifted_text(2000, 3) == "2");
}

TEST_CASE("unlike parameters never share a name") {
    CHECK(test_name("S/c", {{"a", "1:b=2"}, {"x", 0.1F}, {"on", true}}) == "S/c@a=1%3Ab%3D2:x=0.1:on=true");
}

TEST_CASE("a parameter is shown with the digits of its own type") {
    CHECK(value_text(1.0 / 4096) == "0.000244140625");
    CHECK(value_text(1.0F / 4096) == "0.00024414062");
    CHECK(value_text(0.1F) == "0.1");
    CHECK(value_text(static_cast<double>(0.1F)) == "0.10000000149011612");
    CHECK(value_text(1073741824.0F) == "1073741824");
    TestResult test{"test"};
    test.tuned = {{"double", 1.0 / 4096}, {"float", 0.1F}};
    CHECK(from_json_line(to_json_line(test)).tuned == Parameters{{"double", 1.0 / 4096}, {"float", 0.1}});
}

TEST_CASE("a cell that a spreadsheet would run stays text") {
    CHECK(csv_text("=1+1") == "'=1+1");
    CHECK(csv_text(" @SUM(A1)") == "' @SUM(A1)");
    CHECK(csv_text("-x,\"y\"") == "\"'-x,\"\"y\"\"\"");
    CHECK(csv_text("a;=b") == "\"a;=b\"");
    CHECK(csv_text("plain") == "plain");
}

TEST_CASE("a unit's suffix scales the CSV and leaves the JSON in ns") {
    TestResult test = example();
    test.time_units["Wall clock"] = TimeUnit::ms;
    CHECK(contains(csv_rows(test, {"size", "other"}, {}).back(),
                   ",passed,Wall clock,Wall clock time,ms,3,1.2,0.396,0.4,0.4,0.404,0.404,0.004,8,,"));
    CHECK(contains(to_json_line(test), R"("unit":"ns","count":3,"sum":1200000,"min":396000,"median":400000)"));
}

TEST_CASE("a result comes back from JSON as it was written") {
    std::mt19937_64 random{GENERATE(1U, 2U, 3U, 4U, 5U, 6U)};
    TestResult test = example();
    test.parameters.clear();
    for (int i = 0; i < 8; ++i) {
        std::string key = "I/";
        std::generate_n(std::back_inserter(key), 6, [&] { return static_cast<char>(random() % 128); });
        const auto kind = static_cast<Measurement::Kind>(i % 4);
        for (auto left = 1 + random() % 1000; left > 0; --left) {
            test.measurements.add(
                key,
                {i % 2 == 0 ? Number{static_cast<double>(random() % 1000) / 7} : Number{random() >> 12U}, "x", kind});
        }
        test.measurements.unmeasured(key + "?", key, random());
    }
    const std::string line = to_json_line(test);
    CHECK(to_json_line(from_json_line(line)) == line);
}

TEST_CASE("a sketch keeps its quantiles through JSON") {
    TestResult test{"test"};
    for (int i = 1; i <= 5000; ++i) {
        test.measurements.add("I/k", {i, "ns"});
    }
    const Measurement read = from_json_line(to_json_line(test)).measurements.at("I/k");
    CHECK(read.sum() == 12'502'500);
    CHECK(read.quantile(0.99).as<double>() == Approx(4950).epsilon(0.01));
    CHECK(read.stddev() == Approx(1443.52));
}
