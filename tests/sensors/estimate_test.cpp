// Tests the arithmetic of energy against simulated sensors, on a clock of the test's own.
#include "instruments/power/iteration_marks.hpp"
#include "sensors/step_lock.hpp"
#include "sensors/sysfs.hpp"
#include "support/catch.hpp"

#include <cmath>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;
using Quantity = Rail::Quantity;

namespace {

constexpr std::uint64_t ms = 1'000'000;
constexpr std::uint64_t origin = 1000 * ms; // The load begins at this time.

/// The simulated rail draws 100 W, and 400 W from `origin` on.
double joules_by(std::uint64_t time) {
    return (100.0 * static_cast<double>(time) + 300.0 * static_cast<double>(time - std::min(time, origin))) / 1e9;
}

struct Sensor {
    Quantity quantity = Quantity::joules;
    std::uint64_t period = 100 * ms;
    std::uint64_t phase = 0;
    std::optional<double> range = {};

    double read(std::uint64_t time) const {
        const std::uint64_t update = (time - phase) / period * period + phase;
        const double mean = (joules_by(update) - joules_by(update - period)) * 1e9 / static_cast<double>(period);
        return quantity == Quantity::watts ? mean : range ? std::fmod(joules_by(update), *range) : joules_by(update);
    }
};

using Spoiler = std::function<Rail::Reading(std::uint64_t, double)>;

EnergyTrace polled(const Sensor& sensor, Span span, const Spoiler& spoil = {}) {
    std::mt19937_64 jitter{sensor.phase};
    const auto stated = sensor.quantity == Quantity::watts ? std::optional{Nanoseconds{sensor.period}} : std::nullopt;
    EnergyTrace trace{{"test", sensor.quantity, stated, sensor.range}};
    for (std::uint64_t time = span.from; time < span.to; time += 2 * ms + jitter() % (ms / 4)) {
        trace.add({time, 5000, spoil ? spoil(time, sensor.read(time)) : sensor.read(time)});
    }
    return trace;
}

RailEnergy per_iteration(const EnergyTrace& trace, std::uint64_t body, std::uint64_t set_up = 0) {
    IterationMarks marks;
    for (std::uint64_t time = origin; time < origin + 900 * ms; time += set_up + body) {
        marks.add({time + set_up, time + set_up + body});
    }
    return marks.energy_of(trace);
}

double joules_of(const RailEnergy& rail) {
    return std::get<Energy>(rail.energy).joules * rail.measured_share / rail.iterations;
}

std::string reason_of(const EnergyOrNot& result) {
    return std::holds_alternative<Unmeasured>(result) ? std::get<Unmeasured>(result).reason : "";
}

Spoiler failing(std::uint64_t from, std::uint64_t to) {
    return [=](std::uint64_t time, double value) {
        return time > origin + from && time < origin + to ? Rail::Reading{Unmeasured{1, "EIO"}} : value;
    };
}

constexpr Span pass{origin, origin + 1500 * ms};

} // namespace

TEST_CASE("energy per iteration is within 1%, for any sensor, phase and body, across wraps") {
    const Quantity quantity = GENERATE(Quantity::joules, Quantity::watts);
    const std::uint64_t period = GENERATE(1U, 9U, 100U) * ms;
    const std::uint64_t body = GENERATE(std::uint64_t{50'000}, 2 * ms, 50 * ms);
    for (std::uint64_t phase = 0; phase < period; phase += period / 7) {
        CAPTURE(quantity, period, body, phase);
        const RailEnergy rail = per_iteration(polled({quantity, period, phase, 97.0}, pass), body);
        const Energy energy = std::get<Energy>(rail.energy);
        CHECK(joules_of(rail) == Approx(400e-9 * static_cast<double>(body)).epsilon(0.01));
        CHECK(std::fabs(energy.watts() - 400) * energy.window.seconds() <= energy.margin + 1e-6);
        CHECK((energy.updates >= 6 && !energy.is_partly_guessed));
    }
}

TEST_CASE("a step in load inside a whole program is within 1%") {
    const Quantity quantity = GENERATE(Quantity::joules, Quantity::watts);
    const std::uint64_t period = GENERATE(1U, 9U, 100U) * ms;
    const Span program{origin - 500 * ms, origin + 1500 * ms};
    const Energy energy =
        std::get<Energy>(whole_energy(polled({quantity, period, period / 3}, {300 * ms, 3000 * ms}), program));
    CHECK(energy.joules == Approx(0.5 * 100 + 1.5 * 400).epsilon(0.01));
}

TEST_CASE("a set-up's share of the time is not charged to the body") {
    CHECK(joules_of(per_iteration(polled({}, pass), ms, 3 * ms)) == Approx(0.4).epsilon(0.01));
}

TEST_CASE("bursts that keep step with the counter are right at any phase, though the pass pauses") {
    IterationMarks marks;
    marks.add_pause({origin + 400 * ms, origin + 450 * ms});
    std::vector<std::uint64_t> starts;
    for (std::uint64_t i = 0; i < 9; ++i) {
        starts.push_back(origin + i * 100 * ms + (i < 4 ? 0 : 50 * ms));
        marks.add({starts.back(), starts.back() + 100 * ms});
    }
    const auto joules = [&](std::uint64_t time) { // The rail draws 100 W, and 400 W in each iteration's first half.
        double sum = 100e-9 * static_cast<double>(time);
        for (const std::uint64_t start : starts) {
            sum += 300e-9 * static_cast<double>(std::clamp(time, start, start + 50 * ms) - start);
        }
        return sum;
    };
    for (std::uint64_t phase = 5 * ms; phase < 200 * ms; phase += 10 * ms) {
        EnergyTrace trace{{"gpu", Quantity::joules, Nanoseconds{100 * ms}}};
        for (std::uint64_t update = origin + phase; update < pass.to; update += 200 * ms) {
            trace.add({update, 0, joules(update), 2});
        }
        CHECK(joules_of(marks.energy_of(trace)) == Approx(25));
    }
}

TEST_CASE("a reset or a few failed reads are filled in, and marked") {
    Sensor sensor{Quantity::joules, 9 * ms, 0, GENERATE(std::optional<double>{}, std::optional{262'143.0})};
    const double lost = joules_by(origin + 400 * ms);
    const auto reset = [&](std::uint64_t, double value) { return value > lost ? value - lost : value; };
    const RailEnergy after_reset = per_iteration(polled(sensor, pass, reset), 2 * ms);
    CHECK(joules_of(after_reset) == Approx(0.8).epsilon(0.01));
    CHECK(std::get<Energy>(after_reset.energy).is_partly_guessed);

    for (const Quantity quantity : {Quantity::joules, Quantity::watts}) {
        sensor.quantity = quantity;
        CHECK(joules_of(per_iteration(polled(sensor, pass, failing(400 * ms, 450 * ms)), 2 * ms)) ==
              Approx(0.8).epsilon(0.01));
    }
}

TEST_CASE("what cannot be known has a reason, and is never 0") {
    const auto reason = [](const Sensor& sensor, const Spoiler& spoil) {
        return reason_of(per_iteration(polled(sensor, pass, spoil), ms).energy);
    };
    CHECK(contains(reason({}, [](std::uint64_t, double) { return 5.0; }), "stands still"));
    CHECK(contains(reason({Quantity::watts}, [](std::uint64_t, double) { return 0.0; }), "reads 0"));
    CHECK(reason({}, [](std::uint64_t, double) { return Unmeasured{1, "asleep"}; }) == "asleep");
    CHECK(reason({Quantity::watts, ms}, failing(300 * ms, 800 * ms)) == "EIO");
    CHECK(contains(reason({Quantity::joules, 500 * ms}, {}), "too few sensor updates"));
    CHECK(contains(reason_of(whole_energy(polled({}, pass), {origin + 500 * ms, origin + 502 * ms})),
                   "too few sensor updates"));
}

TEST_CASE("a reading that cannot be true, among good ones, adds nothing to the energy") {
    const double wrong = GENERATE(4294967.295, 4294.967295, 65.535, 50'000.0, -1.0, HUGE_VAL);
    const auto glitch = [&](std::uint64_t time, double value) {
        return time > origin + 400 * ms && time < origin + 410 * ms ? wrong : value;
    };
    CHECK(joules_of(per_iteration(polled({Quantity::watts, ms}, pass, glitch), ms)) == Approx(0.4).epsilon(1e-4));
}

TEST_CASE("one bad reading is passed over, and a counter that stalls is not taken for 0 W") {
    const Sensor fast{Quantity::joules, ms};
    bool has_dipped = false;
    const auto dip = [&](std::uint64_t time, double value) {
        return time > origin + 400 * ms && !std::exchange(has_dipped, true) ? 0 : value;
    };
    CHECK(joules_of(per_iteration(polled(fast, pass, dip), ms)) == Approx(0.4).epsilon(0.01));
    const auto stall = [&](std::uint64_t time, double) {
        return fast.read(time - (std::clamp(time, origin + 300 * ms, origin + 600 * ms) - origin - 300 * ms));
    };
    CHECK(contains(reason_of(per_iteration(polled(fast, pass, stall), ms).energy), "stood still"));
}

TEST_CASE("a slow counter's first reading is dated once its period is known") {
    const EnergyTrace trace = polled({Quantity::joules, 1000 * ms, 100 * ms}, {3000 * ms, 9000 * ms});
    CHECK(std::get<Energy>(whole_energy(trace, {3000 * ms, 7600 * ms})).watts() == Approx(400).epsilon(0.01));
}

TEST_CASE("a meter of unknown period that hardly changes is an estimate, with all its swing as the margin") {
    EnergyTrace trace{{"wall"}, true};
    for (std::uint64_t time = pass.from; time < pass.to; time += 4 * ms) {
        trace.add({time, 0, time < origin + 1000 * ms ? 10.0 : 90.0});
    }
    const Energy energy = std::get<Energy>(per_iteration(trace, ms).energy);
    CHECK((energy.is_partly_guessed && energy.updates == 0 && energy.margin / energy.window.seconds() == Approx(80)));
}

TEST_CASE("a GPU's sleep is not filled in") {
    const auto asleep = [](std::uint64_t time, double value) {
        return time < origin + 150 * ms ? Rail::Reading{Unmeasured{1, gpu_asleep}} : value;
    };
    CHECK(reason_of(whole_energy(polled({Quantity::watts, ms}, pass, asleep), {origin, origin + 1400 * ms})) ==
          gpu_asleep);
}

TEST_CASE("a long trace stays bounded, and keeps its energy") {
    const EnergyTrace trace = polled({Quantity::joules, ms}, {origin, origin + 600'000 * ms});
    CHECK(trace.points().size() <= 16384);
    CHECK(std::get<Energy>(whole_energy(trace, {origin + 1000 * ms, origin + 501'000 * ms})).joules ==
          Approx(200'000).epsilon(1e-4));
}

TEST_CASE("a slow counter is timed from few reads, also if it drifts or has another period") {
    const std::uint64_t period = GENERATE(100 * ms, 100 * ms + 50'000, 20 * ms, 47 * ms);
    std::mt19937_64 random{period};
    for (int round = 0; round < 20; ++round) {
        CAPTURE(period, round);
        const Sensor sensor{Quantity::joules, period, random() % period};
        StepLock lock{Nanoseconds{100 * ms}};
        EnergyTrace trace{{"gpu", Quantity::joules, Nanoseconds{100 * ms}}};
        std::uint64_t reads = 0;
        for (std::uint64_t now = origin; now < origin + 60'000 * ms; ++reads) {
            const std::uint64_t cost = 3 * ms + (random() % 50 == 0 ? 30 * ms : 0);
            if (const auto observation = lock.take(now, now + cost, sensor.read(now + random() % cost))) {
                trace.add(*observation);
            }
            now = std::max(now + cost, lock.next_read() + random() % ms);
        }
        CHECK(reads * 3 * ms < 60'000 * ms / 40);
        const std::uint64_t from = origin + (1000 + random() % 50'000) * ms;
        const EnergyOrNot result =
            steady_energy(trace, settled_window(trace, {from, from + 900 * ms}).value_or(Span{from, from + 900 * ms}));
        if (const Energy* const energy = std::get_if<Energy>(&result)) {
            CHECK(std::fabs(energy->watts() - 400) * energy->window.seconds() <= energy->margin);
        }
        if (period == 100 * ms) {
            CHECK(std::get<Energy>(result).watts() == Approx(400).epsilon(0.001));
        }
    }
}

TEST_CASE("a sensor's file is one number, whatever white space is around it") {
    CHECK(parse_reading("\xEF\xBB\xBF +12.5\r\n\r\n") == 12.5);
    CHECK(parse_reading(std::string{"-7\n\0\0", 5}) == -7);
    for (const char* const text : {"", "12,5", "12 W", "1\n2", "nan", "inf", "1e999"}) {
        CHECK(!parse_reading(text));
    }
}
