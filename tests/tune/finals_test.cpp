// Tests how a search picks its winner, on simulated trials whose true values are known.
#include "support/catch.hpp"
#include "tune/finals.hpp"
#include "tune/log_check.hpp"
#include "tune/paired_test.hpp"
#include "tune/search/random.hpp"
#include "tune/tuner.hpp"

#include <cmath>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

/// Returns a factor around 1 whose logarithm is about normal. One in ten also has a hiccup of up to half.
double noise_factor(SearchRandom& random, double deviation) {
    const auto uniform = [&] { return static_cast<double>(random.below(1'000'001)) / 1e6; };
    double sum = -6;
    for (int term = 0; term < 12; ++term) {
        sum += uniform();
    }
    return std::exp(deviation * sum) * (random.below(10) == 0 ? 1 + uniform() / 2 : 1);
}

using TrialOfPoint = std::function<Trial(std::uint32_t)>;

Trial trial_worth(double value) {
    return {{}, Invalidity::correct, value};
}

/// Searches the points 0 to 11, of which 0 is the default.
SearchRecord simulated_search(std::uint64_t seed, const TrialOfPoint& run, std::function<void()> replace_process = {}) {
    const Space space{{{"x", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}}};
    Options options;
    options.write.log_level = LogLevel::error;
    options.tune.strategy = Strategy::exhaustive;
    options.settings.seed = seed;
    SearchProblem problem{"simulated", space, Coordinates{0},
                          [&](const Coordinates& point, const TrialLimits&) { return Evaluation{run(point[0])}; }};
    problem.replace_process = std::move(replace_process);
    return run_search(problem, options, nullptr);
}

int winner_of(const SearchRecord& record) {
    return record.best.value().point.front().second.as<int>().value();
}

} // namespace

TEST_CASE("when all points are alike, the default stays in 49 searches of 50", "[simulation][finals]") {
    const std::string noise = GENERATE("plain", "drift", "every other trial", "luck of the process");
    int stays = 0;
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        SearchRandom random{seed + 1000};
        std::uint64_t turn = 0;
        std::map<std::uint32_t, double> luck;
        const auto run = [&](std::uint32_t x) {
            ++turn;
            const double factor = noise == "plain"   ? 1
                                  : noise == "drift" ? std::pow(0.97, turn)
                                  : noise == "every other trial"
                                      ? 1 + static_cast<double>(turn % 2)
                                      : luck.try_emplace(x, noise_factor(random, 0.2)).first->second;
            return trial_worth(factor * noise_factor(random, 0.02));
        };
        stays += winner_of(simulated_search(seed, run, [&] { luck.clear(); })) == 0 ? 1 : 0;
    }
    CAPTURE(noise);
    CHECK(stays >= 490);
}

TEST_CASE("a gain of 4% is found under noise of 2% with hiccups, and its interval holds", "[simulation][finals]") {
    const bool more_is_better = GENERATE(false, true);
    int found = 0;
    int held = 0;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        SearchRandom random{seed + 1000};
        const SearchRecord record = simulated_search(seed, [&](std::uint32_t x) {
            const double cost = (x == 7 ? 1 : 1.04) * noise_factor(random, 0.02);
            Trial trial = trial_worth(more_is_better ? 1 / cost : cost);
            trial.more_is_better = more_is_better;
            return trial;
        });
        if (winner_of(record) == 7) {
            const Interval interval = record.speed_up.value().interval;
            ++found;
            held += interval.low <= 1.04 && 1.04 <= interval.high ? 1 : 0;
        }
    }
    CHECK(found >= 210);
    CHECK(held >= found * 95 / 100);
}

TEST_CASE("a clear win takes six pairs, and a tie without noise takes none", "[finals]") {
    const SearchRecord win = simulated_search(0, [](std::uint32_t x) { return trial_worth(x == 5 ? 100 : 101); });
    CHECK(winner_of(win) == 5);
    CHECK(win.speed_up.value().pairs == 6);
    CHECK(win.speed_up.value().interval.low == Approx(1.01));
    const SearchRecord tie = simulated_search(0, [](std::uint32_t) { return trial_worth(100); });
    CHECK(winner_of(tie) == 0);
    CHECK(!tie.speed_up);
}

TEST_CASE("a clear loss takes six pairs, and six narrow wins are not enough", "[finals]") {
    PairedTest lost;
    PairedTest narrow;
    for (int pair = 0; pair < 6; ++pair) {
        lost.add_pair(100, pair < 2 ? 99 : 101);
        narrow.add_pair(101 + pair, 100);
    }
    CHECK((lost.is_over(false) && !lost.challenger_wins()));
    CHECK(!narrow.is_over(false));
}

TEST_CASE("a point that passes only after another trial of its process does not win", "[finals]") {
    const bool default_works = GENERATE(true, false);
    const std::uint64_t seed = GENERATE(range(0U, 100U));
    bool is_first = true;
    const auto run = [&](std::uint32_t x) {
        const bool is_alone = std::exchange(is_first, false);
        const bool is_wrong = x == 0 ? !default_works : x == 11 && is_alone;
        return is_wrong ? Trial{{}, Invalidity::correctness} : trial_worth(100 - x);
    };
    CHECK(winner_of(simulated_search(seed, run, [&] { is_first = true; })) == 10);
}

TEST_CASE("a point whose every fifth run is 20 times slower does not win", "[finals]") {
    const int phase = GENERATE(range(0, 5));
    int runs = 0;
    const SearchRecord record = simulated_search(0, [&](std::uint32_t x) {
        return trial_worth(x == 3 ? (++runs % 5 == phase ? 1000 : 50) : x == 4 ? 90 : 100);
    });
    CHECK(winner_of(record) == 4);
}

TEST_CASE("a finalist that fails, however late, makes way for the next", "[finals]") {
    const int good_runs = GENERATE(1, 3, 9); // It fails in the first round, in a later one, or against the default.
    std::map<std::uint32_t, int> runs;
    const SearchRecord record = simulated_search(0, [&](std::uint32_t x) {
        return x >= 7 && ++runs[x] > good_runs ? Trial{{}, Invalidity::correctness} : trial_worth(100 - x);
    });
    CHECK(winner_of(record) == 6);
    CHECK(record.speed_up.value().ratio == Approx(100.0 / 94));
}

TEST_CASE("if the default fails, however late, the best point wins with no speed-up", "[finals]") {
    const int good_runs = GENERATE(0, 3, 9);
    int runs = 0;
    const SearchRecord record = simulated_search(0, [&](std::uint32_t x) {
        return x == 0 && ++runs > good_runs ? Trial{{}, Invalidity::runtime} : trial_worth(100 - x);
    });
    CHECK(winner_of(record) == 11);
    CHECK(!record.speed_up);
    CHECK(!record.untuned.value().value);
}

TEST_CASE("a preset stays in its file unless a point beats it", "[finals]") {
    const auto [preset_value, other_value, winner, is_kept] = GENERATE(table<double, double, int, bool>(
        {{90, 95, 1, false}, {90, 90, 1, false}, {90, 80, 2, false}, {100, 105, 0, true}, {110, 105, 0, false}}));
    const std::vector<double> values{100, preset_value, other_value};
    FinalsSetup setup;
    setup.ranked = {{2}, {0}};
    setup.untuned = Coordinates{0};
    setup.preset = Coordinates{1};
    setup.measure = [&](const Coordinates& point, const std::string&) {
        return Trial{{{"x", point[0]}}, Invalidity::correct, values[point[0]]};
    };
    SearchRecord record;
    run_finals(setup, record);
    CHECK(winner_of(record) == winner);
    CHECK(record.kept_preset.has_value() == is_kept);
}

TEST_CASE("a close paired test goes on until it is lost, or for 16 pairs if time is up", "[finals]") {
    const bool out_of_time = GENERATE(false, true);
    PairedTest test;
    while (!test.is_over(out_of_time)) {
        test.add_pair(test.pairs() % 3 == 2 ? 9 : 11, 10);
    }
    CHECK(test.pairs() == (out_of_time ? 16U : 48U)); // The 16th loss puts 35 wins of 50 out of reach.
    CHECK(!test.challenger_wins());
}

TEST_CASE("noise does not make a log's values look moved, but a factor of three does", "[simulation][finals]") {
    const auto [factor, deviation, least, most] = GENERATE(table<double, double, int, int>(
        {{1, 0.02, 0, 0}, {1.4, 0.05, 0, 0}, {1, 0.25, 0, 2}, {3, 0.05, 200, 200}, {1.0 / 3, 0.05, 195, 200}}));
    int moved = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        SearchRandom random{seed};
        std::vector<TriedPoint> logged;
        logged.reserve(100);
        for (std::uint32_t x = 0; x < 100; ++x) {
            logged.emplace_back(Coordinates{x}, Evaluation{trial_worth(noise_factor(random, deviation))});
        }
        const auto again = [&, scale = factor, spread = deviation](const Coordinates&, std::size_t) {
            return Evaluation{trial_worth(scale * noise_factor(random, spread))};
        };
        moved += have_values_moved(logged, again) ? 1 : 0;
    }
    CHECK(moved >= least);
    CHECK(moved <= most);
}
