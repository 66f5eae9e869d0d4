// Tests clock alignment against a simulated device whose clock drifts.
#include "record/clock_aligner.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <random>

using namespace clgauge::detail;

TEST_CASE("a drifting device's commands land within the stated error, and within 20 us, for a minute") {
    const double drift = GENERATE(11e-6, -40e-6);
    const std::uint64_t duration = GENERATE(std::uint64_t{5000}, std::uint64_t{700'000'000});
    const auto on_device = [&](std::uint64_t host) {
        return 1'800'000'000'000'000'001 + host +
               static_cast<std::uint64_t>(std::llround(drift * static_cast<double>(host)));
    };
    std::mt19937_64 random{5};
    ClockAligner aligner;
    double worst = 0;
    int outside = 0;
    for (std::uint64_t call = 1'000'000'000; call < 61'000'000'000; call += duration + random() % 20'000'000) {
        const std::uint64_t length = 8000 + random() % 8000;
        const std::uint64_t start = call + length + 5000;
        const std::uint64_t end = start + duration;
        const Execution run = aligner.place(
            call, call + length, {on_device(call + random() % length), on_device(start), on_device(end), end + 9000});
        const double error = std::max(std::fabs(static_cast<double>(run.start) - static_cast<double>(start)),
                                      std::fabs(static_cast<double>(run.end) - static_cast<double>(end)));
        outside += error > static_cast<double>(run.error) + 100 ? 1 : 0;
        worst = call > 3'000'000'000 ? std::max(worst, error) : 0;
    }
    CHECK(outside == 0);
    CHECK(worst < 20'000);
}

TEST_CASE("with no QUEUED stamp a command still lies between its call and the moment that it was seen to end") {
    const Execution run = ClockAligner{}.place(1000, 1100, {0, 50'000, 52'000, 4000});
    CHECK(run.start == 1500);
    CHECK(run.end == 3500);
    CHECK(run.error == 500);
}
