#include "support/catch.hpp"

#include <clgauge/core.hpp>

using namespace clgauge;

namespace {

class Spy : public Instrument {
public:
    Spy(std::string name, std::string& log, Placement place = Placement::outer)
        : name_(std::move(name)), log_(log), place_(place) {}
    std::string id() const override { return name_; }
    void start() override { log_ += "<" + name_; }
    void stop() override { log_ += name_ + ">"; }
    MeasurementsMap measurements() const override { return {{"length", {log_.size(), "count"}}}; }
    Placement placement() const override { return place_; }
    bool wants_more() override { return ++passes_ < 2; }

private:
    std::string name_;
    std::string& log_;
    Placement place_;
    int passes_ = 0;
};

/// Counts in thirds of a microsecond.
struct SteppedClock {
    using Tick = std::chrono::duration<std::int64_t, std::ratio<1, 3'000'000>>;
    std::int64_t step = 0;
    std::int64_t ticks = 300;
    std::chrono::time_point<SteppedClock, Tick> now() {
        return std::chrono::time_point<SteppedClock, Tick>{Tick{ticks += step}};
    }
};

} // namespace

TEST_CASE("clocks are innermost, the wait comes before start and stop, and set-up is unseen") {
    std::string log;
    Profiler profiler{[&] { log += "w"; }};
    profiler.add(std::make_unique<Spy>("C", log, Placement::innermost));
    profiler.add(std::make_unique<Spy>("P", log, Placement::own_pass));
    profiler.add(std::make_unique<Spy>("A", log));
    profiler.repeat(
        1, [&] { log += "s"; }, [&] { log += "b"; });
    CHECK(log == "sw<A<CbwC>A>"
                 "sw<PbwP>"
                 "sw<PbwP>");
    CHECK(profiler.measurements().at("C/length").sum() == 12); // read once all had stopped
    CHECK(profiler.measurements().at("P/length").count() == 2);
}

TEST_CASE("when the body throws, instruments stop in reverse and give no sample") {
    std::string log;
    Profiler profiler{no_wait};
    profiler.add(std::make_unique<Spy>("A", log));
    profiler.add(std::make_unique<Spy>("B", log));
    CHECK(error_of([&] { profiler.measure([] { throw Error{"boom"}; }); }) == "boom");
    CHECK(log == "<A<BB>A>");
    CHECK(profiler.measurements().empty());
    CHECK(contains(error_of([&] { profiler.add(std::make_unique<Spy>("A", log)); }), "two instruments"));
}

TEST_CASE("WallClock takes a clock with state and any period") {
    Profiler profiler{no_wait};
    profiler.add(std::make_unique<WallClock<SteppedClock>>(SteppedClock{6}, "Cycles"));
    profiler.add(std::make_unique<WallClock<SteppedClock>>(SteppedClock{-3}, "Broken"));
    profiler.add(std::make_unique<WallClock<SteppedClock>>(SteppedClock{3}, "At", Reading::timestamps));
    profiler.measure([] {});
    const MeasurementsMap map = profiler.measurements();
    CHECK(map.at("Cycles/Cycles time").sum() == 2000);
    CHECK(map.at("At/[end]At time").max() == 102'000);
    CHECK(contains(error_of([&] { map.at("Broken/Broken time"); }), "backwards"));
}
