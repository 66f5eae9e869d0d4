// Tests a timeline's busy time against a count of the covered ticks.
#include "record/timeline.hpp"
#include "support/catch.hpp"

#include <memory>
#include <random>

using namespace clgauge::detail;

TEST_CASE("the busy time of random intervals is the count of the ticks that they cover") {
    std::mt19937_64 random{GENERATE(1U, 2U, 3U, 4U)};
    const auto timeline = std::make_unique<ledger::Timeline>();
    std::vector<bool> covered(1'000'100);
    std::vector<ledger::Interval> scratch;
    std::uint64_t sum = 0;
    for (std::uint64_t now = 1; now < 990'000; now += 1000) {
        std::vector<ledger::Interval> batch(random() % 120);
        for (ledger::Interval& interval : batch) {
            interval.start = now + random() % 5000;
            interval.end = interval.start + random() % 12;
            std::fill_n(covered.begin() + static_cast<std::ptrdiff_t>(interval.start), interval.end - interval.start,
                        true);
            sum += interval.end - interval.start;
        }
        REQUIRE(place(*timeline, batch, scratch));
    }
    CHECK(timeline->horizon > 0); // The timeline has folded its older half.
    CHECK(timeline->placed == sum);
    CHECK(busy_time(*timeline) == static_cast<std::uint64_t>(std::count(covered.begin(), covered.end(), true)));

    std::vector<ledger::Interval> late{{1, 5}};
    place(*timeline, late, scratch);
    CHECK(timeline->placed == sum);
}
