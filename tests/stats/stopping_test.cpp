// Tests warm-up and the stopping rule on simulated times.
#include "stats/stopping.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;
using namespace std::chrono_literals;

namespace {

/// `next` gives each iteration's pace, and time passes by the host's part of it.
template <typename Next>
StopReason run(IterationTimes& paces, const Settings& settings, Next next) {
    for (Nanoseconds spent{};;) {
        const Pace pace = next();
        paces.add(pace);
        spent += Nanoseconds{std::llround(*pace.host)};
        if (const auto reason = reason_to_stop(paces, spent, spent, settings)) {
            return *reason;
        }
    }
}

} // namespace

TEST_CASE("under the stopping rule, the 95% interval covers the true median at least 93% of the time", "[simulation]") {
    const auto [median, sigma] =
        GENERATE(std::pair{5e6, 0.02}, std::pair{5e6, 0.04}, std::pair{2e6, 0.06}, std::pair{2e7, 0.3});
    std::mt19937_64 random{11};
    constexpr int trials = 1000;
    int covered = 0;
    for (int trial = 0; trial < trials; ++trial) {
        IterationTimes paces;
        run(paces, {}, [&, median = median, sigma = sigma] {
            const double deviation = std::normal_distribution{0.0, sigma}(random);
            return Pace{median * std::exp(deviation > 0 ? 1.5 * deviation : deviation), {}}; // Times are skewed.
        });
        const Interval interval = paces.leading().samples.median_interval().value();
        covered += interval.low <= median && median <= interval.high ? 1 : 0;
    }
    INFO("sigma " << sigma);
    CHECK(covered >= 930);
}

TEST_CASE("steady device time ends a case whose wall time is noisy, and wall time alone spends the budget") {
    std::mt19937 random{1};
    const auto noisy = [&] { return std::uniform_real_distribution{1e6, 2e7}(random); };
    IterationTimes with_device;
    CHECK(run(with_device, {}, [&] { return Pace{noisy(), 5000}; }) == StopReason::precision);
    CHECK(with_device.count() == 20);

    IterationTimes idle_device;
    CHECK(run(idle_device, {}, [&] { return Pace{noisy(), 0}; }) == StopReason::max_time);
    CHECK(idle_device.leading().samples.sum == Approx(2e9).epsilon(0.01));
}

TEST_CASE("warm-up outlasts a fall in the times, and takes at most a quarter of the time") {
    const auto calls_to_warm = [](auto time_of) {
        IterationTimes paces;
        for (Nanoseconds spent{}; !is_warm(paces, spent, {});) {
            const double ns = time_of(static_cast<double>(paces.count()));
            paces.add({ns, {}});
            spent += Nanoseconds{std::llround(ns)};
        }
        return paces.count();
    };
    CHECK(calls_to_warm([](double) { return 1e6; }) == 12);
    const std::uint64_t after_a_fall = calls_to_warm([](double call) { return 1e6 + 1e4 * std::max(0.0, 60 - call); });
    CHECK((after_a_fall >= 60 && after_a_fall < 200));
    CHECK(calls_to_warm([](double) { return 2e8; }) == 2);
}
