// Prints the ns that a region takes, those of two clock reads, and the peak memory in KiB.
//
//     regions plain|frames|c COUNT BURST [flags of a Session]
//
// It rests between bursts, as a real loop does between regions. With BURST at COUNT, the reader sets the pace.
#include "peak_memory.hpp"

#include <clgauge/clgauge.h>
#include <clgauge/keep.hpp>
#include <clgauge/region.hpp>
#include <clgauge/session.hpp>

#include <chrono>
#include <cstdio>
#include <optional>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;

template <typename Body>
double median_cost(std::size_t count, std::size_t burst, Body body) {
    std::vector<clgauge::Number> costs;
    for (std::size_t done = 0; done < count;) {
        const Clock::time_point start = Clock::now();
        for (const std::size_t end = done + burst; done < end; ++done) {
            body(done);
        }
        costs.emplace_back(std::chrono::duration<double, std::nano>{Clock::now() - start}.count() /
                           static_cast<double>(burst));
        std::this_thread::sleep_for(std::chrono::milliseconds{6});
    }
    return clgauge::statistics::median(costs).as<double>();
}

} // namespace

int main(int argc, char** argv) {
    std::optional<clgauge::Session> session;
    if (argc > 4) {
        session.emplace(argc, argv);
    }
    const std::size_t count = std::stoul(argv[2]);
    const std::size_t burst = std::stoul(argv[3]);
    const double clocks = median_cost(200'000, 10'000, [](std::size_t) { clgauge::keep(Clock::now() - Clock::now()); });
    const auto with_frame = [](std::size_t frame) {
        const clgauge::Region stage{"rectify", frame};
        clgauge::keep(frame);
    };
    const auto plain = [](std::size_t turn) {
        const clgauge::Region stage{"rectify"};
        clgauge::keep(turn);
    };
    const auto in_c = [](std::size_t turn) {
        clgauge_push("rectify");
        clgauge::keep(turn);
        clgauge_pop();
    };
    const std::string kind = argv[1];
    const double region = kind == "frames" ? median_cost(count, burst, with_frame)
                          : kind == "c"    ? median_cost(count, burst, in_c)
                                           : median_cost(count, burst, plain);
    session.reset();
    std::printf("%.3f %.3f %lu\n", region, clocks, peak_kib());
}
