#include "measure/warnings.hpp"
#include "support/catch.hpp"

using namespace clgauge;
using namespace clgauge::detail;

TEST_CASE("the device's time is set against the wall time of the calls in which it was timed") {
    TestResult result{"test"};
    result.devices.resize(1);
    for (const auto& [key, subject, ns] :
         {std::tuple{"wall", Subject::wall_time, 436'000}, {"busy", Subject::device_busy, 555'000}}) {
        Measurement measurement{ns, "ns"};
        measurement.details().subject = subject;
        result.measurements.add(key, measurement);
    }
    const auto is_over_wall = [&](std::optional<double> timed_wall_ns) {
        const auto warnings = impossible_times_in(result, {IterationTimes{}, true, false, {}, timed_wall_ns}, {});
        return warnings.size() == 1 && warnings.front().kind == WarningKind::device_over_wall;
    };
    CHECK(!is_over_wall(1'251'000));
    CHECK(is_over_wall(535'000));
    CHECK(is_over_wall(std::nullopt));
}
