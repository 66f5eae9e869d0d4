// Tests how overlapping, shared and overlong stamps are judged.
#include "record/stamp_rules.hpp"
#include "support/catch.hpp"

#include <random>

using namespace clgauge::detail;

namespace {

using Commands = std::vector<FinishedCommand>;

Commands judged(const std::vector<ledger::Interval>& stamps, std::uint64_t passed = 1'000'000, StampRules rules = {}) {
    Commands commands;
    for (const ledger::Interval interval : stamps) {
        commands.emplace_back().interval = interval;
    }
    rules.apply(commands, passed);
    return commands;
}

std::uint64_t time_in(const Commands& commands) {
    std::uint64_t sum = 0;
    for (const FinishedCommand& command : commands) {
        sum += !command.fault || command.leads_batch ? command.interval.end - command.interval.start : 0;
    }
    return sum;
}

} // namespace

TEST_CASE("a command may outlast the host's time only by a few percent and the timer's ticks") {
    CHECK(!judged({{1, 1041}}, 1000).front().fault);
    CHECK(judged({{1, 1101}}, 1000).front().fault == Fault::too_long);
    CHECK(!judged({{1, 1101}}, 1000, {true, 100}).front().fault);
}

TEST_CASE("a command that was stamped while the one before still ran starts at that one's end") {
    const Commands commands = judged({{100, 200}, {101, 300}, {200, 450}});
    CHECK((!commands[1].fault && commands[1].interval.start == 200));
    CHECK((!commands[2].fault && commands[2].interval.start == 300));
}

TEST_CASE("stamps that differ a little are still those of one batch") {
    const Commands commands = judged({{1000, 5000}, {1003, 5002}, {1005, 5007}, {6000, 6100}});
    CHECK((commands[0].leads_batch && commands[2].fault == Fault::shared_stamps && !commands[3].fault));
    CHECK(time_in(commands) == 4107);
}

TEST_CASE("commands out of order may overlap, and threads may record theirs in any order") {
    CHECK(time_in(judged({{100, 200}, {100, 200}}, 150, {false})) == 200);
    CHECK(time_in(judged({{300, 400}, {100, 200}, {400, 450}})) == 250);
}

TEST_CASE("however an in-order queue's stamps overlap and are read in parts, their total is their union") {
    std::mt19937 random{1};
    for (int round = 0; round < 500; ++round) {
        std::vector<bool> covered(3000);
        StampRules rules;
        std::uint64_t total = 0;
        std::uint64_t start = 1;
        for (int part = 0; part < 4; ++part) {
            Commands commands(random() % 6);
            for (FinishedCommand& command : commands) {
                start += random() % 2 * (random() % 100);
                command.interval = {start, start + 1 + random() % 100};
                for (std::uint64_t moment = start; moment < command.interval.end; ++moment) {
                    covered[moment] = true;
                }
            }
            rules.apply(commands, 1'000'000);
            total += time_in(commands);
        }
        REQUIRE(total == static_cast<std::uint64_t>(std::count(covered.begin(), covered.end(), true)));
    }
}

TEST_CASE("a timer's rate is wrong only if most spans between launches say so") {
    const auto is_wrong = [](const std::vector<std::uint64_t>& stamped_ms, std::uint64_t delay = 5000,
                             std::uint64_t tick = 1) {
        TimerRate rate;
        std::uint64_t host = 1;
        for (const std::uint64_t ms : stamped_ms) {
            FinishedCommand launch;
            launch.queued = ms * 1'000'000;
            launch.interval = {launch.queued + delay, launch.queued + delay + 100};
            rate.observe({host, host + 1000}, launch, tick);
            host += 10'000'000;
        }
        return rate.is_wrong();
    };
    CHECK(is_wrong({1, 2, 3}));
    CHECK(is_wrong({1, 31, 61}));
    CHECK(!is_wrong({1, 11, 21, 31}));
    CHECK(!is_wrong({1, 5001}));                       // The clock was set.
    CHECK(!is_wrong({1, 11, 5001, 5011, 9001, 9011})); // The machine slept twice.
    CHECK(!is_wrong({9, 8, 7, 7, 7}));                 // The timer was reset, or stood still.
    CHECK(!is_wrong({1, 31, 61}, 0));                  // QUEUED repeats START, and a backlog grows.
    CHECK(!is_wrong({1, 31, 61}, 5000, 30'000'000));   // The timer is coarse.
}
