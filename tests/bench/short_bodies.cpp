// The same bodies, from about 2 ns to 1 ms, under clgauge or with WITH_PEER under Google Benchmark.
#include "host_bodies.hpp"

#ifdef WITH_PEER
#include <benchmark/benchmark.h>

static void steps(benchmark::State& state) {
    const auto count = static_cast<std::size_t>(state.range(0));
    std::uint64_t value = 1;
    for ([[maybe_unused]] auto turn : state) {
        mix(value, count);
    }
}
BENCHMARK(steps)->Arg(1)->Arg(8)->Arg(64)->Arg(512)->Arg(4096)->Arg(32'768)->Arg(327'680);
BENCHMARK_MAIN();
#else
#include <clgauge/clgauge.hpp>

static void steps(clgauge::Test& test) {
    const auto count = test.get<std::size_t>("n");
    std::uint64_t value = 1;
    test.measure([&] { mix(value, count); });
}
CLGAUGE_CASE("steps", steps).over("n", {1, 8, 64, 512, 4096, 32'768, 327'680});
#endif
