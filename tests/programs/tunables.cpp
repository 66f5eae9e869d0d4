// Cases that compare and tune. Those under Known/ need the test driver, and those under Real/ a compiler.
#include "plain_opencl.h"

#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <csignal>
#include <dlfcn.h>
#include <fstream>
#include <map>
#include <random>
#include <thread>

namespace {

using clgauge::Point;
using clgauge::Test;

std::string setting(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// A body whose kernel takes that long, with the name's behaviour.
std::function<void()> launcher(int ns, const std::string& behaviour = "k") {
    const cl::CommandQueue queue = clgauge::opencl::queue();
    const Device device{clgauge::opencl::device()(), clgauge::opencl::context()(), queue()};
    const cl::Kernel kernel{named_kernel(device, (behaviour + setting("EDIT") + "_" + std::to_string(ns)).c_str())};
    return [=] { clEnqueueTask(queue(), kernel(), 0, nullptr, nullptr); };
}

int score = 0;

struct Score : clgauge::Instrument {
    std::string id() const override { return "Score"; }
    void start() override {}
    void stop() override {}
    clgauge::MeasurementsMap measurements() const override {
        clgauge::Measurement points{score, "count", clgauge::Measurement::Kind::level};
        points.details().more_is_better = true;
        return {{"points", points}};
    }
};

/// Least at x = size and y = 2.
void bowl(Test& test) {
    const int x = test.get<int>("x");
    const int y = test.get<int>("y");
    score = 10 * x + y;
    std::ofstream{"calls.txt", std::ios::app} << x << ' ' << y << '\n';
    if (setting("HANG_AT") == std::to_string(x)) {
        std::this_thread::sleep_for(std::chrono::hours{1});
    }
    test.expect(setting("FAIL_AT") != std::to_string(x), "wrong");
    test.measure(launcher(1000 + 100 * std::abs(x - test.get<int>("size")) + 10 * std::abs(y - 2)));
}

/// Each process likes some points better than others, for as long as it lives. Over all processes they are alike.
void lucky(Test& test) {
    static std::map<int, int> luck;
    static std::mt19937 random{[] { // The seed is the number of this process, so every search goes the same way.
        std::ofstream file{"processes.txt", std::ios::app | std::ios::ate};
        return static_cast<std::uint32_t>((file << '.').tellp());
    }()};
    test.measure(launcher(luck.try_emplace(test.get<int>("x"), 1000 + random() % 500).first->second));
}

/// With x=2, the usual call is the fastest, but one in `period` is far slower. With x=3, all are a little faster.
void stalls(Test& test) {
    const int x = test.get<int>("x");
    const int period = test.get<int>("period");
    const auto usual = launcher(x == 1 ? 2000 : x == 2 ? 1000 : 1800);
    const auto slow = launcher(7000 * period);
    int calls = 0;
    test.measure([&] { x == 2 && ++calls % period == 0 ? slow() : usual(); });
}

/// With x=2, the kernel is the shortest, but the host takes far longer.
void busy_host(Test& test) {
    const int x = test.get<int>("x");
    const auto launch = launcher(x == 1 ? 2000 : x == 2 ? 1000 : 1800);
    test.measure([&] { launch(), std::this_thread::sleep_for(std::chrono::milliseconds{x == 2 ? 10 : 0}); });
}

/// Its kernel is always the same. The score comes from the library that PLUGIN names, times the setting FACTOR.
void plugged(Test& test) {
    void* const plugin = dlopen(setting("PLUGIN").c_str(), RTLD_NOW);
    const auto* const base = plugin != nullptr ? static_cast<const int*>(dlsym(plugin, "base")) : nullptr;
    score = ((base != nullptr ? *base : 0) + test.get<int>("x")) * std::stoi("0" + setting("FACTOR"));
    test.measure(launcher(1000));
}

/// Builds its kernel from the source once, and from the binary that it has kept from then on.
void cached(Test& test) {
    std::ifstream kept{"kernel.bin", std::ios::binary};
    const cl::Program::Binaries binaries{{std::istreambuf_iterator<char>{kept}, {}}};
    const cl::Context context = clgauge::opencl::context();
    cl::Program program = kept.is_open() ? cl::Program{context, {clgauge::opencl::device()}, binaries}
                                         : cl::Program{context, "kernel void k() {}"};
    program.build();
    if (!kept.is_open()) {
        const std::vector<unsigned char> binary = program.getInfo<CL_PROGRAM_BINARIES>().front();
        std::ofstream{"kernel.bin", std::ios::binary} << std::string{binary.begin(), binary.end()};
    }
    const cl::Kernel kernel{program, "k"};
    test.measure([&] { clgauge::opencl::queue().enqueueNDRangeKernel(kernel, cl::NullRange, 1); });
}

/// Each bad fate would be the fastest.
void fates(Test& test) {
    const auto fate = test.get<std::string>("fate");
    if (fate == "crash") {
        static_cast<void>(raise(SIGKILL));
    } else if (fate == "hang") {
        std::this_thread::sleep_for(std::chrono::hours{1});
    } else if (fate == "throw") {
        throw std::runtime_error{"=boom"};
    } else if (fate == "skip") {
        test.skip("not here");
    }
    const bool is_behaviour =
        fate == "zero" || fate == "reject" || fate == "abort" || fate == "overlong" || fate == "early_end";
    const int ns = fate == "slow"        ? 9000
                   : fate == "good"      ? 5000
                   : fate == "overlong"  ? 2'000'000'000
                   : fate == "early_end" ? 3'000'000
                                         : 1;
    test.measure(launcher(ns, is_behaviour ? fate : "k"));
    test.expect(clgauge::check::exact(std::vector{1, fate == "wrong" ? 7 : 2}, std::vector{1, 2}), "pixels");
}

void hopeless(Test& test) {
    const auto time = std::chrono::milliseconds{test.get<int>("ms")};
    test.measure([&] { std::this_thread::sleep_for(time); });
}

void contest(Test& test) {
    std::string order;
    int shared_output = 0;
    const auto entry = [&](const std::string& name, int ns, int output) {
        const auto body = [&, name, output, launch = launcher(ns)] {
            order += name[0], shared_output = output, launch();
        };
        return clgauge::Implementation{name, body, [&] { return shared_output == 1; }, [&] { shared_output = 0; }};
    };
    test.compare({entry("plain", 4000, 1),
                  entry("wrong", 1, 2),
                  {"throws", [] { throw std::runtime_error{"boom"}; }},
                  entry("ours", test.get<int>("ns"), 1)});
    test.info(order);
}

void groups(Test& test) {
    const auto local = test.get<std::size_t>("local");
    const auto tile = test.get<std::string>("tile");
    const cl::Kernel kernel = clgauge::opencl::kernel(
        "kernel void k(global int* out) { volatile local int tile[TILE]; tile[get_local_id(0) % TILE] = 1; }", "k",
        "-DTILE=" + tile);
    cl::Kernel{kernel}.setArg(0, cl::Buffer{});
    clgauge::opencl::require_fit(kernel, local);
    test.measure([&] { clgauge::opencl::queue().enqueueNDRangeKernel(kernel, cl::NullRange, 64, local); });
}

void reads_presets(Test& /*test*/) {
    const clgauge::Presets presets{"presets.json"};
    const std::string device = clgauge::opencl::device().getInfo<CL_DEVICE_NAME>();
    for (const std::optional<Point>& point :
         {presets.find("Known/bowl", device, {{"size", 3}}), presets.find("Known/bowl", device, {{"size", 5}}),
          presets.nearest("Known/bowl", device, {{"size", 5}}),
          presets.nearest("Known/bowl", "other", {{"size", 3}})}) {
        std::printf("[%d]", point ? point->get<int>("x") : -1);
    }
}

clgauge::Case billion() {
    const clgauge::Case huge{"Known/billion", [](Test& test) { test.measure(launcher(1000 + test.get<int>("a"))); }};
    for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h", "i"}) {
        huge.tune(name, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    }
    return huge.where(
        [](const Point& p) { return p.get<int>("a") + p.get<int>("b") == p.get<int>("c") * p.get<int>("d") + 7; });
}

const clgauge::Case registered = billion();

} // namespace

CLGAUGE_INSTRUMENT("score", Score);

CLGAUGE_CASE("Known/bowl", bowl)
    .over("size", {3, 6})
    .tune("x", {1, 2, 3, 4, 5, 6})
    .tune("y", {1, 2, 3})
    .where([](const Point& point) { return point.get<int>("x") <= point.get<int>("size") + 1; });
CLGAUGE_CASE("Known/fates", fates)
    .tune("fate", {"slow", "crash", "hang", "throw", "skip", "wrong", "zero", "reject", "abort", "overlong",
                   "early_end", "too_short", "good"});
CLGAUGE_CASE("Known/contest", contest).over("size", {1}).tune("ns", {2000, 1000});
CLGAUGE_CASE("Known/no_point", bowl).tune("x", {1}).where([](const Point&) { return false; });
CLGAUGE_CASE("Known/reads_presets", reads_presets);
CLGAUGE_CASE("Known/lucky", lucky).tune("x", {1, 2, 3, 4, 5, 6});
CLGAUGE_CASE("Known/stalls", stalls).over("period", {3, 30}).tune("x", {1, 2, 3});
CLGAUGE_CASE("Known/busy_host", busy_host).tune("x", {1, 2, 3});
CLGAUGE_CASE("Known/plugged", plugged).tune("x", {4, 3, 2, 1});
CLGAUGE_CASE("Real/cached", cached).tune("x", {1});
CLGAUGE_CASE("Host/hopeless", hopeless).tune("ms", {1, 400});
CLGAUGE_CASE("Real/groups", groups)
    .tune("local", {8, 1 << 20, 48})
    .tune("tile", {"4", "(", "100000000"})
    .work_group("local");
