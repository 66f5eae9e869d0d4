// Uses the header-only core, with no library and no OpenCL.
#include <clgauge/core.hpp>

#include <iostream>

int main() {
    clgauge::Profiler profiler{clgauge::no_wait};
    profiler.add(std::make_unique<clgauge::WallClock<>>());
    profiler.measure([] {});
    std::cout << profiler.measurements().at("Wall clock/Wall clock time").count() << '\n';
}
