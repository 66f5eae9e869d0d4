// Twenty host cases for `clgauge ab` to judge. The one that SLOWED names calls its work 11 times for the others' 10.
#include "host_bodies.hpp"

#include <clgauge/clgauge.hpp>

#include <cstdlib>

namespace {

using clgauge::Test;

template <typename Work>
void measure(Test& test, Work work) {
    const char* const slowed = std::getenv("SLOWED");
    const int turns = slowed != nullptr && test.name() == slowed ? 11 : 10;
    test.measure([&] {
        for (int turn = 0; turn < turns; ++turn) {
            work();
        }
    });
}

std::size_t size_of(const Test& test) {
    return test.get<std::size_t>("n");
}

void arithmetic(Test& test) {
    measure(test, [state = std::uint64_t{1}, steps = size_of(test)]() mutable { mix(state, steps); });
}

void stream(Test& test) {
    measure(test, [values = std::vector<std::uint32_t>(size_of(test), 1)] { sum_lines(values); });
}

void sort(Test& test) {
    measure(test, [values = shuffled(size_of(test))] {
        std::vector<std::uint32_t> copy = values;
        std::sort(copy.begin(), copy.end());
        clgauge::keep(copy);
    });
}

void map(Test& test) {
    measure(test, [keys = shuffled(size_of(test))] { fill_map(keys); });
}

void heap(Test& test) {
    measure(test, [blocks = size_of(test)] { allocate(blocks); });
}

} // namespace

CLGAUGE_CASE("arithmetic", arithmetic).over("n", {2, 30, 1000, 10'000});
CLGAUGE_CASE("stream", stream).over("n", {1 << 12, 1 << 16, 1 << 18, 1 << 20});
CLGAUGE_CASE("sort", sort).over("n", {16, 64, 256, 1024});
CLGAUGE_CASE("map", map).over("n", {8, 32, 128, 512});
CLGAUGE_CASE("heap", heap).over("n", {1, 10, 100, 1000});
