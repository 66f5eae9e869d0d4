#include "support/catch.hpp"

#include <clgauge/clgauge.hpp>

#include <thread>

using namespace clgauge;
using namespace std::chrono_literals;

TEST_CASE("the meter repeats in a pass of its own, and a rail that throws has its reason") {
    Settings settings;
    settings.power_time = 300ms;
    const std::vector rails{callback_rail({"steady", Rail::Quantity::watts, 1ms}, [] { return 50.0; }),
                            callback_rail({"broken"}, []() -> double { throw std::runtime_error{"unplugged"}; })};
    Profiler profiler{no_wait};
    profiler.add(std::make_unique<PowerMeter>(rails, settings));
    profiler.add(std::make_unique<WallClock<>>());
    profiler.test_start();
    profiler.repeat(
        3, [] {}, [] { std::this_thread::sleep_for(2ms); });
    profiler.test_stop();
    const MeasurementsMap map = profiler.measurements();
    CHECK(map.at("Wall clock/Wall clock time").count() == 3);
    CHECK(map.at("Power/steady power").mean() == Approx(50));
    CHECK(map.at("Power/steady energy").mean() >= 0.1);
    CHECK(map.at("Power/steady idle power").mean() == Approx(50));
    CHECK(contains(error_of([&] { map.at("Power/[total] energy"); }), "--rails=NAME")); // the two may overlap
    CHECK(contains(error_of([&] { map.at("Power/steady energy above idle"); }), "no more than when idle"));
    CHECK(contains(error_of([&] { map.at("Power/broken energy"); }), "unplugged"));
}
