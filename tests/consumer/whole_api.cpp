// Uses every public name, and checks the answers. It is a promise: add to it, but change nothing that is here.
// It runs on the test driver, where a kernel takes the nanoseconds that end its name. promised_flags.txt has the flags.
#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <cmath>
#include <fstream>
#include <iostream>
#include <tuple>

#define KNOWN(...) known(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

namespace {

using namespace std::chrono_literals;
using clgauge::Measurement;
using clgauge::MeasurementsMap;
using clgauge::Settings;
using clgauge::Subject;
using clgauge::Test;

void known(bool holds, const char* claim) {
    if (!holds) {
        throw std::logic_error{std::string{"no longer true: "} + claim};
    }
}

template <typename Failure = clgauge::Error, typename Action>
bool throws(Action action) {
    try {
        action();
    } catch (const Failure&) {
        return true;
    }
    return false;
}

std::function<void()> launcher(int ns) {
    const cl::Kernel kernel = clgauge::opencl::kernel("// the source", "k_" + std::to_string(ns), "-DOPTION");
    return [kernel] { clgauge::opencl::queue().enqueueNDRangeKernel(kernel, cl::NullRange, 64); };
}

int calls = 0;

class CallCounter : public clgauge::Instrument {
public:
    explicit CallCounter(const Settings& settings, clgauge::Placement placement = clgauge::Placement::outer)
        : seed_(settings.seed), placement_(placement) {}

    std::string id() const override { return "Counter"; }
    void test_start() override { runs_ = 0; }
    void start() override { counted_ = -calls; }
    void stop() override { counted_ += calls; }
    void test_stop() override {}
    MeasurementsMap measurements() const override { return {{"calls", {counted_, "count"}}}; }
    MeasurementsMap test_measurements() const override { return {{"seed", {seed_, ""}}}; }
    clgauge::Placement placement() const override { return placement_; }
    bool wants_more() override { return ++runs_ < 4; }
    clgauge::Pace pace() const override { return {1.0, 2.0}; }
    bool merge_iteration(MeasurementsMap& /*earlier*/) override { return false; }

private:
    std::uint64_t seed_;
    clgauge::Placement placement_;
    int counted_ = 0;
    int runs_ = 0;
};
CLGAUGE_INSTRUMENT("counter", CallCounter);

struct Absent : clgauge::WallClock<> {
    Absent() { throw clgauge::Unavailable{"no such sensor"}; }
};
CLGAUGE_INSTRUMENT("absent", Absent);

struct ThreeWatts : clgauge::Rail {
    Description description() const override { return {"three", Quantity::watts, 1ms, std::nullopt}; }
    Reading read() override { return 3.0; }
};
CLGAUGE_RAIL(std::make_shared<ThreeWatts>());

void numbers(Test& /*test*/) {
    const clgauge::Number large = UINT64_MAX;
    KNOWN(large.is_integer() && large.as<std::uint64_t>() == UINT64_MAX && !clgauge::Number{0.5}.is_integer());
    namespace statistics = clgauge::statistics;
    KNOWN(statistics::median({4, 1, 2, 9}) == 3 && statistics::quantile({4, 1, 2, 9}, 0.75) == 4);
    KNOWN(statistics::mean({4, 1, 2, 9}) == 4 && statistics::stddev({1, 3, 5}) == 2);

    Measurement time{1, "ns"};
    for (const int sample : {1, 1, 7, 7, 7}) {
        time.merge({sample, "ns", Measurement::Kind::total});
    }
    KNOWN(time.unit() == "ns" && time.kind() == Measurement::Kind::total && time.count() == 6 && time.sum() == 24);
    KNOWN(time.min() == 1 && time.max() == 7 && time.median() == 4 && time.quantile(0.99) == 7 && time.mean() == 4);
    KNOWN(std::abs(time.rms() - 5) < 1e-9 && std::abs(time.stddev() - std::sqrt(10.8)) < 1e-9);
    const clgauge::Interval interval = time.median_interval().value();
    KNOWN(interval.low == 1 && interval.high == 7 && time.raw().at(3) == 7 && Measurement::raw_limit >= 6);
    for (const auto kind : {Measurement::Kind::per_launch, Measurement::Kind::level, Measurement::Kind::stamp}) {
        KNOWN(throws([&] { time.merge({1, "ns", kind}); }));
    }

    MeasurementsMap map;
    KNOWN(map.empty());
    map.add("time", time);
    map.unmeasured("other", "no stamps", 2);
    map.note("a note");
    map.merge({{"size", {8, "B"}}}, "More/");
    const MeasurementsMap::Gaps& gaps = map.unmeasured();
    const clgauge::Unmeasured& gap = gaps.at("other");
    KNOWN(gap.count == 2 && gap.reason == "no stamps" && map.notes().at(0) == "a note");
    KNOWN(map.size() == 2 && MeasurementsMap::Entries(map.begin(), map.end()).count("More/size") == 1);
    KNOWN(map.at("time").sum() == 24 && map.find("other") == nullptr && throws([&] { map.at("other"); }));
}
CLGAUGE_CASE("Core/numbers", numbers);

void checks(Test& test) {
    namespace check = clgauge::check;
    const std::vector<float> expected{1, 2, 4};
    const std::vector<float> actual{1, 2.25F, 4.5F};
    const clgauge::Check wrong = check::exact(actual, expected);
    KNOWN(!wrong && !wrong.passed && wrong.count == 2 && wrong.first == 1 && wrong.worst == 2);
    KNOWN(!wrong.message.empty() && clgauge::Check{true});
    KNOWN(check::exact(actual, expected, std::vector<bool>{true, false, false}));
    KNOWN(check::absolute(actual, expected, 0.25, [](std::size_t index) { return index < 2; }));
    KNOWN(check::relative(actual, expected, 0.125) && !check::relative(actual, expected, 0.12));
    KNOWN(check::l2(actual, expected, 0.13) && !check::l2(actual, expected, 0.12));
    KNOWN(test.expect(check::ulp(actual, expected, 1 << 20), "steps") && !check::ulp(actual, expected, (1 << 20) - 1));
}
CLGAUGE_CASE("Core/checks", checks).mode(clgauge::Mode::precommit);

void datasets(Test& /*test*/) {
    using clgauge::Dataset;
    const Dataset a = clgauge::range("a", 0, 32, 16);
    const Dataset b = clgauge::values("b", {"x", 2.5, true});
    KNOWN(a.size() == 3 && product(a, b).size() == 9 && concat(a, a).size() == 6 && Dataset{}.size() == 1);
    KNOWN(zip(a, b).names().at(1) == "b" && zip(a, b).rows().at(2) == Dataset::Row{32, true});
    KNOWN(Dataset({"c"}, {{1}, {2}}).rows() == clgauge::values("c", std::vector<int>{1, 2}).rows());
    KNOWN(a.problem().empty() && !concat(a, b).problem().empty() && Dataset::row_limit >= 100'000);

    const clgauge::Value value = 300;
    KNOWN(value.as<int>() == 300 && !value.as<std::uint8_t>() && value == 300U && value != std::string{"300"});
    const clgauge::Point point{clgauge::Point::Entries{{"mode", clgauge::Mode::all}, {"text", std::string_view{"x"}}}};
    KNOWN(point.get<clgauge::Mode>("mode") == clgauge::Mode::all && point.get<std::string>("text") == "x");
    KNOWN(point.entries().size() == 2 && throws([] { clgauge::Point{}.get<int>("none"); }));
}
CLGAUGE_CASE("Core/datasets", datasets).mode(clgauge::Mode::all);

void clocks(Test& /*test*/) {
    using clgauge::CycleClock;
    using clgauge::Reading;
    using clgauge::WallClock;
    const CycleClock cycles{[] { return static_cast<std::uint64_t>(calls); }, 64, 1e9, 2};
    CycleClock copy = cycles;
    const CycleClock::time_point before = copy.now();
    KNOWN(copy.now() - before == CycleClock::duration{0} && !copy.problem());

    clgauge::Profiler profiler{clgauge::no_wait};
    profiler.add(std::make_unique<WallClock<>>());
    profiler.add(std::make_unique<WallClock<CycleClock>>(cycles, "Cycles", Reading::duration, "spent"));
    profiler.add(std::make_unique<WallClock<clgauge::CpuClock>>(clgauge::CpuClock{}, "CPU", Reading::timestamps));
    profiler.add(std::make_unique<CallCounter>(Settings{}, clgauge::Placement::own_pass));
    KNOWN(WallClock<>{}.placement() == clgauge::Placement::innermost);
    profiler.test_start();
    profiler.repeat(
        3, [] { calls += 100; }, [] { clgauge::keep(calls += 5); });
    profiler.test_stop();
    const MeasurementsMap map = profiler.measurements();
    KNOWN(map.at("Cycles/spent").sum() == 30 && map.at("Counter/calls").sum() == 20);
    KNOWN(map.at("Wall clock/Wall clock time").count() == 3 && map.at("CPU/[end]CPU time").count() == 3);
    try {
        KNOWN(clgauge::Pmu{}.id() == "PMU");
    } catch (const clgauge::Unavailable&) { // as in most virtual machines
    }
}
CLGAUGE_CASE("Core/clocks", clocks);

void rails(Test& /*test*/) {
    using clgauge::Rail;
    std::ofstream{"milliwatts"} << 2500;
    const auto file = clgauge::file_rail({"file"}, "milliwatts", 0.001);
    const auto broken = clgauge::callback_rail({"broken", Rail::Quantity::joules, {}, 100.0}, []() -> Rail::Reading {
        return clgauge::Unmeasured{1, "unplugged"};
    });
    const Rail::Description about = broken->description();
    KNOWN(about.name == "broken" && about.quantity == Rail::Quantity::joules && !about.period && about.range == 100);
    KNOWN(std::get<double>(file->read()) == 2.5 && std::get<clgauge::Unmeasured>(broken->read()).reason == "unplugged");

    Settings settings;
    settings.power_time = 300ms;
    settings.rails = {"three"};
    KNOWN(clgauge::PowerMeter{settings}.id() == "Power");
    settings.rails = {};
    clgauge::Profiler profiler{clgauge::no_wait};
    profiler.add(std::make_unique<clgauge::PowerMeter>(std::vector{file}, settings));
    profiler.test_start();
    profiler.repeat(
        1, [] {}, [] {});
    profiler.test_stop();
    KNOWN(std::abs(profiler.measurements().at("Power/file power").mean() - 2.5) < 1e-6);
}
CLGAUGE_CASE("Core/rails", rails);

void opencl_instruments(Test& /*test*/) {
    namespace opencl = clgauge::opencl;
    const cl::Kernel kernel = opencl::kernel(opencl::program("// the source", "-DOPTION"), "k_1000");
    KNOWN(opencl::device().getInfo<CL_DEVICE_NAME>() == "Test Device");
    opencl::require_fit(kernel, cl::NDRange{256});
    KNOWN(throws([&] { opencl::require_fit(kernel, cl::NDRange{257}); }));

    clgauge::Profiler profiler{opencl::wait_for_queues};
    profiler.add(std::make_unique<clgauge::OpenCLClock>());
    profiler.add(std::make_unique<clgauge::OpenCLClock>(Settings{}, clgauge::Reading::timestamps));
    profiler.add(std::make_unique<clgauge::OpenCLCalls>());
    profiler.add(std::make_unique<clgauge::OpenCLMemoryUsage>());
    profiler.add(std::make_unique<clgauge::RegionTimer>());
    profiler.add(std::make_unique<clgauge::FrameTimer>(Settings{}));
    const auto frame = [&](clgauge::FrameId id) {
        const cl::Buffer buffer{opencl::context(), CL_MEM_READ_WRITE, 4096};
        const clgauge::Region region{"stage", id};
        opencl::queue().enqueueNDRangeKernel(kernel, cl::NullRange, 64);
    };
    profiler.test_start();
    profiler.start();
    frame(1);
    profiler.stop();
    profiler.measure([&] { frame(2); });
    profiler.test_stop();

    const MeasurementsMap map = profiler.measurements();
    const Measurement& total = map.at("OpenCLTimer/stage/k_1000");
    const clgauge::Details& details = total.details();
    KNOWN(total.sum() == 2000 && details.subject == Subject::kernel && details.calls == 2U);
    KNOWN(details.name == "k_1000" && details.region == "stage" && !details.estimated && !details.partial);
    KNOWN(map.at("OpenCLTimestamps/[start]stage/k_1000 GWS[64] #0").kind() == Measurement::Kind::stamp);
    KNOWN(map.at("OpenCLCalls/clCreateBuffer").count() == 2 && map.at("OpenCLMemoryUsage/peak").max() == 4096);
    KNOWN(map.at("Region/stage [device]").sum() == 2000 && map.at("Frame/latency").count() == 2);
}
CLGAUGE_CASE("OpenCL/instruments", opencl_instruments);

/// What only has to compile, or what few users will need.
void small_print(Test& /*test*/) {
    const Settings s;
    clgauge::keep(std::tie(s.iterations, s.warmup, s.precision, s.max_time, s.cold, s.seed, s.sample, s.device));
    clgauge::keep(std::tie(s.deadline, s.frame_kernel, s.last_stage, s.sysfs, s.rails, s.rail_files, s.power_time));
    clgauge::Details d;
    const clgauge::CommandTimes& times = d.commands.emplace(clgauge::CommandTimes{1.0, {}});
    const clgauge::CommandTimes::Later later = times.later.value_or(clgauge::CommandTimes::Later{});
    const clgauge::SensorWindow& window = d.sensor.emplace(clgauge::SensorWindow{1, 1});
    d.series = clgauge::Series{{0.0, 1.0}};
    clgauge::keep(std::tie(d.variant, d.shape, d.bytes, d.margin, d.order, d.deadline, times.first, later.median));
    clgauge::keep(std::tie(later.p99, later.max, window.ns, window.updates, window.busy_share, window.in_total));
    using S = Subject;
    clgauge::keep(std::array{S::other, S::wall_time, S::all_kernels, S::all_transfers, S::device_busy, S::kernel});
    clgauge::keep(std::array{S::transfer, S::shape, S::launch, S::call, S::phase, S::region, S::region_device});
    clgauge::keep(std::array{S::frame_latency, S::stage_host, S::stage_device, S::stage_waiting, S::frame_rate});
    clgauge::keep(std::array{S::frames_lost, S::frames_missed, S::frame_energy, S::energy, S::power, S::idle_power});
    clgauge::keep(std::array{S::energy_above_idle, S::work_per_energy, S::cpu_time, S::allocated_memory});
    clgauge::keep(std::pair{S::peak_memory, d.more_is_better});

    KNOWN(clgauge::Value{0.5F}.is_float() && !clgauge::Value{0.5}.is_float());
    KNOWN(clgauge::Value{7}.variant() == clgauge::Value::Variant{std::int64_t{7}});
    KNOWN(clgauge::FrameId{7}.value() == 7);

    clgauge::Profiler profiler{clgauge::no_wait};
    profiler.add(std::make_unique<CallCounter>(s));
    profiler.test_start(4);
    calls = 0;
    profiler.measure([] { ++calls; });
    KNOWN(calls == 4 && profiler.measurements().at("Counter/calls").sum() == 1);
}
CLGAUGE_CASE("Core/small_print", small_print);

void launch(Test& test) {
    const int ns = test.get<int>("ns");
    KNOWN(test.name().rfind("Case/launch@ns=", 0) == 0 && test.seed() == 7 && !test.is_trial());
    test.bytes(64);
    test.flops(32);
    test.items(16);
    test.info("a line");
    test.allow_rejected();
    const MeasurementsMap& map = test.measure(launcher(ns));
    test.expect(map.at("OpenCLTimer/[kernels]").median() == ns, "the kernel's time");
}
CLGAUGE_CASE("Case/launch", launch).over("ns", {1000, 2000}).over("flag", std::vector<bool>{true});

template <int Step, bool Once>
void count(Test& test) {
    const auto body = [] { calls += Step; };
    const MeasurementsMap& map = Once ? test.measure_once(body) : test.measure([] { calls += 100; }, body);
    KNOWN(map.at("Counter/calls").max() == Step && map.at("Counter/seed").max() == 7);
}
CLGAUGE_CASE("Case/set_up", count<2, false>).over(clgauge::range("row", 1, 1));
CLGAUGE_CASE("Case/once", count<3, true>);
CLGAUGE_CASE("Case/fails", [](Test& test) { test.expect(false, "as it must"); }).expected_failure("a reason");
CLGAUGE_CASE("Case/skips", [](Test& test) { test.skip("a reason"); });
CLGAUGE_CASE("Case/disabled", launch).disabled("a reason");
CLGAUGE_CASE("Case/nightly", launch).mode(clgauge::Mode::nightly);

/// Of the allowed points, the least is x = 4 and y = 1.
void tuned(Test& test) {
    const int ns = 1000 - 100 * test.get<int>("x") + test.get<int>("y");
    const clgauge::Implementation ours{"ours", launcher(ns), [] { return true; }, [] {}};
    clgauge::keep(std::tie(ours.name, ours.body, ours.check, ours.set_up));
    const std::map<std::string, MeasurementsMap> all = test.compare({{"reference", launcher(5000)}, ours});
    KNOWN(test.is_trial() || all.at("ours").at("OpenCLTimer/[kernels]").median() == ns);
}

/// Once the cases have run with --tune --presets=presets.json.
void application(clgauge::Session& session) {
    const clgauge::Presets presets{"presets.json"};
    KNOWN(presets.find("Case/tuned", "Test Device", {{"size", 64}}).value().get<int>("x") == 4);
    KNOWN(presets.nearest("Case/tuned", "Test Device", {{"size", 99}}) && !presets.find("Case/tuned", "another"));

    const auto work = launcher(1000);
    {
        const clgauge::Region region{std::string{"copied"}};
        work();
    }
    clgauge::OpenRegion open;
    open = clgauge::begin_region("open", 1);
    work();
    open.end();
    clgauge::opencl::wait_for_queues();
    const MeasurementsMap& map = session.finish();
    KNOWN(map.at("OpenCLTimer/copied/k_1000").sum() == 1000 && map.at("Region/open [device]").sum() == 1000);
}

} // namespace

/// It is only linked here, as it needs a test framework. The suites in tests/programs run clgauge::measure.
MeasurementsMap in_a_test_framework(const std::string& name) {
    clgauge::measure(name, [] {});
    return clgauge::measure(
        name, [] {}, [] {});
}

int main(int argc, char** argv) {
    if (argc > 1 && std::string{argv[1]} == "application") {
        {
            clgauge::Session session{argc, argv};
            if (session.arguments() != std::vector<std::string>{"application"}) {
                return 0; // after --help
            }
            application(session);
        }
        clgauge::Session{}.finish();
        clgauge::Session{"--log-format=none"}.finish();
        KNOWN(throws([] { const clgauge::Session session{std::vector<std::string>{"--deadline=soon"}}; }));
        std::cout << "all known\n";
        return 0;
    }
    clgauge::Case{"Case/tuned", tuned}
        .over("size", {64})
        .tune("x", {1, 4, 8})
        .tune("y", std::vector<int>{1, 2})
        .work_group("x", "y")
        .where([](const clgauge::Point& point) { return point.get<int>("x") < 8; });
    return clgauge::Framework::run(argc, argv);
}
