#include "instruments/idle_causes/idle_keys.hpp"
#include "support/catch.hpp"

#include <numeric>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

/// These are in the order building, allocating, transferring, launching, waking and host code.
using CauseTimes = std::array<std::uint64_t, 6>;

struct Stretch {
    std::uint64_t from;
    std::uint64_t to;
};

struct IdleScript {
    void command(CommandKind kind, Stretch call, Stretch run, bool blocks = false) {
        CommandLabel label;
        label.kind = kind;
        log.command({&label, 1, {}, true, call.from, call.to, Execution{run.from, run.to}, {}, blocks});
    }
    void launch(Stretch call, Stretch run) { command(CommandKind::kernel, call, run); }
    void call(Function function, Stretch time, Phase phase = Phase::other_calls) {
        log.call({function, phase, 1, time.from, time.to});
    }
    void finish(Stretch time) { call(Function::clFinish, time, Phase::waiting); }
    void build(Stretch time) { call(Function::clBuildProgram, time, Phase::building); }

    IdleLog log;
};

std::uint64_t idle_and_busy(const IdleTimes& times) {
    return std::accumulate(times.causes.begin(), times.causes.end(), times.busy);
}

CauseTimes causes_in(const MeasurementsMap& keys) {
    CauseTimes found{};
    std::transform(idle_cause_names.begin(), idle_cause_names.end(), found.begin(),
                   [&](const char* name) { return keys.at(name).sum().as<std::uint64_t>(); });
    return found;
}

/// Holds the times of a run of 10,000 ns, and an activity with ten launches that agrees with them.
struct IdleRun {
    IdleRun() { commands().calls = commands().measured = 10, commands().ns = 1000, activity.busy[{}] = {1000, 1000}; }

    Sum& commands() { return activity.groups[{}].sum; }
    MeasurementsMap keys(const Overhead& added = {}) const { return idle_keys(times, activity, 10'000, added); }

    IdleTimes times{{2000, 1000, 500, 1000, 500, 4000}, 1000};
    Activity activity;
};

} // namespace

TEST_CASE("each idle moment goes to what the host was doing") {
    IdleScript script;
    script.call(Function::clCreateContext, {0, 100});
    script.build({100, 400});
    script.call(Function::clCreateBuffer, {410, 450});
    script.command(CommandKind::write, {450, 500}, {490, 520});
    script.launch({530, 535}, {550, 600});
    script.call(Function::clFlush, {536, 538});
    script.finish({540, 607});
    script.call(Function::clReleaseMemObject, {610, 630});
    const IdleTimes times = script.log.times_until(1000);
    CHECK(times.causes == CauseTimes{300, 40 + 20, 40, 5 + 2 + 10, 7, 100 + 10 + 10 + 1 + 2 + 3 + 370});
    CHECK(times.busy == 80);
}

TEST_CASE("a wait for a command that has not started goes to the command that starts next") {
    IdleScript script;
    script.command(CommandKind::write, {0, 1}, {10, 20});
    script.launch({1, 2}, {50, 60});
    script.command(CommandKind::read, {2, 100}, {65, 70}, true);
    CHECK(script.log.times_until(100).causes == CauseTimes{0, 0, 1 + 8 + 5 + 30, 1 + 30, 0, 0});
}

TEST_CASE("a command that is not flushed leaves the idle time to the host's code") {
    IdleScript script;
    script.launch({0, 10}, {910, 1000});
    script.finish({900, 1000});
    CHECK(script.log.times_until(1000).causes == CauseTimes{0, 0, 0, 20, 0, 890});
}

TEST_CASE("work wins over waiting when threads do different things, and any command makes the device busy") {
    IdleScript script;
    script.finish({0, 100});
    script.call(Function::clSVMAlloc, {10, 40});
    script.build({20, 30});
    script.launch({35, 50}, {50, 70});
    script.launch({45, 50}, {60, 90});
    const IdleTimes times = script.log.times_until(100);
    CHECK(times.causes == CauseTimes{10, 20, 0, 10, 20, 0});
    CHECK(times.busy == 40);
}

TEST_CASE("idle time is cut to the window, and is in doubt until a command is seen if the window begins midway") {
    IdleScript script;
    script.log.set_window({100, 200, true});
    script.build({0, 130});
    script.launch({150, 160}, {160, 900});
    const IdleTimes times = script.log.times_until(1000);
    CHECK(times.causes == CauseTimes{30, 0, 0, 10, 0, 20});
    CHECK(times.busy == 40);
    CHECK(times.blind == 60);
}

TEST_CASE("an event that comes after its time was settled is counted as late") {
    IdleScript script{IdleLog{16}};
    for (std::uint64_t time = 1000; time < 2000; time += 10) {
        script.call(Function::clCreateBuffer, {time, time + 5});
    }
    CHECK(script.log.times_until(2000).late == 0);
    script.launch({0, 10}, {10, 500});
    const IdleTimes times = script.log.times_until(2000);
    CHECK(times.causes == CauseTimes{0, 500, 0, 0, 0, 1500});
    CHECK(times.late == 500);
}

TEST_CASE("the causes and the busy time add up to the window, in whatever order events come") {
    std::mt19937_64 random{15};
    constexpr std::uint64_t length = 5000;
    for (int round = 0; round < 50; ++round) {
        struct Step {
            std::uint64_t kind;
            Stretch call;
            Stretch run;
        };
        std::vector<Step> steps;
        std::vector<bool> runs(2 * length);
        for (std::uint64_t time = 0; time < length; time += 5 + random() % 30) {
            const std::uint64_t start = time + random() % 40;
            steps.push_back({random() % 6, {time, time + random() % 40}, {start, start + random() % 30}});
            for (std::uint64_t ns = start; steps.back().kind < 3 && ns < steps.back().run.to; ++ns) {
                runs[ns] = true;
            }
        }
        const auto played = [&](std::size_t held_limit) {
            IdleScript script{IdleLog{held_limit}};
            for (const auto& [kind, call, run] : steps) {
                if (kind < 3) {
                    script.command(kind == 0 ? CommandKind::kernel : CommandKind::read, call, run, kind == 2);
                } else {
                    kind == 3   ? script.build(call)
                    : kind == 4 ? script.finish(call)
                                : script.call(Function::clSVMFree, call);
                }
            }
            const IdleTimes times = script.log.times_until(length);
            CHECK(idle_and_busy(times) == length);
            return times;
        };
        const IdleTimes whole = played(1 << 20);
        CHECK(whole.busy == static_cast<std::uint64_t>(std::count(runs.begin(), runs.begin() + length, true)));
        CHECK(played(128).causes == whole.causes);
        std::shuffle(steps.begin(), steps.end(), random);
        CHECK(played(1 << 20).causes == whole.causes);
        CHECK(played(128).late != 0);
    }
}

TEST_CASE("our cost is taken out of the causes in which it was spent") {
    const MeasurementsMap keys = IdleRun{}.keys({700, 400, 20});
    CHECK(causes_in(keys) == CauseTimes{2000, 1000, 500, 0, 400, 3980});
    CHECK(keys.at("launching").details().estimated);
    CHECK(!keys.at("host code").details().estimated);
    CHECK(keys.notes().empty());
}

TEST_CASE("the causes of idle time say what they lack") {
    IdleRun run;
    SECTION("launches that sampling skipped are not idle time") {
        run.commands().skipped = 4, run.commands().ns = 1400;
        CHECK(causes_in(run.keys()) == CauseTimes{2000, 1000, 500, 1000, 100, 4000});
        CHECK(run.keys().at("building").details().estimated);
    }
    SECTION("a command has no stamps") {
        run.commands().faults[index_of(Fault::zero_stamp)] = 1;
        CHECK(run.keys().at("waking").details().estimated);
    }
    SECTION("no command has stamps") {
        run.commands().measured = 0;
        CHECK(run.keys().empty());
        CHECK(run.keys().unmeasured().size() == 1);
    }
    SECTION("events were dropped") {
        run.times.dropped_events = 1;
        CHECK(run.keys().at("allocating").details().partial);
    }
    SECTION("events came late") {
        run.times.late = 30;
        CHECK(run.keys().at("building").details().estimated);
        CHECK(!run.keys().at("host code").details().estimated);
    }
    SECTION("a wait that never returned is not host code") {
        run.activity.phases[index_of(Phase::waiting)] = 3000;
        CHECK(run.keys().at("host code").sum() == 1000);
        CHECK(run.keys().at("host code").details().partial);
    }
}
