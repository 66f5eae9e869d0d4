#include "report/csv.hpp"
#include "report/gbench.hpp"
#include "support/catch.hpp"

using namespace clgauge;
using namespace clgauge::detail;

namespace {

Measurement two_samples(Subject subject, Measurement::Kind kind = Measurement::Kind::total) {
    Measurement measurement{100, "ns", kind};
    measurement.merge({100, "ns", kind});
    measurement.details().subject = subject;
    return measurement;
}

} // namespace

TEST_CASE("Google Benchmark's file leaves out a partial total, and names an estimate") {
    Measurement kernels = two_samples(Subject::all_kernels);
    kernels.details().estimated = true;
    Measurement transfers = two_samples(Subject::all_transfers);
    transfers.details().partial = true;
    TestResult test{"case"};
    test.measurements = {
        {"T/kernels", kernels}, {"T/transfers", transfers}, {"W/wall", two_samples(Subject::wall_time)}};
    const std::string row = gbench_rows(test).at(0);
    CHECK(contains(row, R"("label":"real_time: kernels, cpu_time: wall clock; estimated: real_time, T/kernels")"));
    CHECK(contains(row, R"("W/wall":100)"));
    CHECK(!contains(row, "T/transfers"));
}

TEST_CASE("a row of the CSV says if its samples are batches") {
    TestResult test{"case"};
    test.measurements = {{"A/total", two_samples(Subject::wall_time)},
                         {"B/level", two_samples(Subject::other, Measurement::Kind::level)}};
    CHECK(!contains(csv_rows(test, {}, {}).at(0), "batches"));
    test.batch = 500;
    const std::vector<std::string> rows = csv_rows(test, {}, {});
    CHECK(contains(rows.at(0), ",each sample is the mean of 500 calls: p99 and max are those of batches,"));
    CHECK(!contains(rows.at(1), "batches"));
}
