// Tests the verdicts and explanations that two sides' runs are given.
#include "compare/judge.hpp"
#include "report/comparison/comparison_text.hpp"
#include "support/catch.hpp"

#include <random>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

TestResult run_of(const std::string& name, double wall, const std::map<std::string, double>& kernels = {}) {
    TestResult test{name};
    test.iterations = 1;
    const auto add = [&](const std::string& key, double ns, Subject subject) {
        Measurement measurement{ns, "ns"};
        measurement.details().subject = subject;
        test.measurements.add(key, measurement);
    };
    add("Wall clock/Wall clock time", wall, Subject::wall_time);
    double sum = 0;
    for (const auto& [kernel, ns] : kernels) {
        add("OpenCLTimer/" + kernel, ns, Subject::kernel);
        sum += ns;
    }
    add("OpenCLTimer/[kernels]", sum, Subject::all_kernels);
    return test;
}

/// `make` takes the side, and a factor that is a little different in each run.
template <typename Make>
Comparison judged(std::size_t runs, Make make, bool is_paired = false) {
    Evidence evidence{{}, {}};
    for (std::size_t run = 0; run < runs; ++run) {
        for (const Side side : both_sides) {
            evidence.add(side, make(side, 1 + 1e-3 * static_cast<double>(run)));
        }
    }
    return judge(evidence, {0.05, is_paired});
}

/// Returns a run whose calls took these times.
TestResult run_of_calls(double noise, const std::vector<double>& times) {
    TestResult test{"a"};
    for (const double ns : times) {
        test.measurements.merge(run_of("a", noise * ns).measurements);
    }
    return test;
}

/// Judges a steady case beside one whose new runs take `new_times` in turn, against 100 on the old side.
Comparison beside_a_steady_case(const std::vector<double>& new_times, std::size_t runs, bool is_paired) {
    Evidence evidence{{}, {}};
    for (std::size_t run = 0; run < runs; ++run) {
        const double noise = 1e-3 * static_cast<double>(run);
        evidence.add(old_side, run_of("a", 100 + noise));
        evidence.add(new_side, run_of("a", new_times[run % new_times.size()] + noise));
        evidence.add(old_side, run_of("steady", 100 + noise));
        evidence.add(new_side, run_of("steady", 100 + noise));
    }
    return judge(evidence, {0.05, is_paired});
}

} // namespace

TEST_CASE("a total is known by its subject, whatever its key") {
    const auto make = [](Side side, double noise) {
        Measurement time{noise * (side == new_side ? 2 : 1), "ns"};
        TestResult test{"test"};
        test.measurements.add("CPU clock/CPU time", time);
        time.details().subject = Subject::cpu_time;
        test.measurements.add("Mine/spent", time);
        return test;
    };
    const std::vector<Judgement> keys = judged(6, make).cases.at(0).keys;
    REQUIRE(keys.size() == 1);
    CHECK(keys[0].key == "Mine/spent");
    CHECK(keys[0].verdict == Verdict::slower);
}

TEST_CASE("a verdict needs both significance and a ratio past the threshold") {
    const bool is_paired = GENERATE(false, true);
    const auto [ratio, verdict] = GENERATE(std::pair{1.1, Verdict::slower}, std::pair{0.9, Verdict::faster},
                                           std::pair{1.03, Verdict::same}, std::pair{1.0, Verdict::same});
    const auto make = [ratio = ratio](Side side, double noise) {
        return run_of("a", noise * (side == new_side ? ratio : 1));
    };
    const Judgement enough = judged(6, make, is_paired).cases.at(0).keys.at(0);
    CHECK(enough.verdict == verdict);
    CHECK(*enough.ratio == Approx(ratio));

    const Comparison few = judged(3, make, is_paired);
    CHECK(few.cases.at(0).verdict() == Verdict::inconclusive);
    CHECK(*few.cases[0].keys.at(0).ratio == Approx(ratio));
    CHECK(contains(few.notes.at(0), is_paired ? "6 pairs" : "4 runs"));
}

TEST_CASE("1, 20 and 100 cases need 6, 10 and 12 pairs, or 4, 6 and 8 runs a side") {
    using Counts = std::vector<std::size_t>;
    const auto needed = [](const Criteria& criteria) {
        return Counts{runs_needed(1, criteria), runs_needed(20, criteria), runs_needed(100, criteria)};
    };
    CHECK(needed({0.05, true}) == Counts{6, 10, 12});
    CHECK(needed({0.05, false}) == Counts{4, 6, 8});
}

TEST_CASE("twenty noisy cases that have not changed seldom raise an alarm", "[simulation]") {
    std::mt19937 random{8};
    int alarms = 0;
    for (int trial = 0; trial < 100; ++trial) {
        Evidence evidence{{}, {}};
        for (int run = 0; run < 20 * 14 * 2; ++run) {
            evidence.add(static_cast<Side>(run % 2),
                         run_of(std::to_string(run / 28), std::lognormal_distribution{5.0, 0.3}(random)));
        }
        const Comparison comparison = judge(evidence, {0.05, true});
        alarms += comparison.has_regression() ? 1 : 0;
    }
    CHECK(alarms <= 5);
}

TEST_CASE("the kernel that grew is named, and so is the host when none did") {
    const auto changes = [](double wall, double second) {
        return judged(6,
                      [&](Side side, double noise) {
                          return run_of("a", noise * (side == new_side ? wall : 1000),
                                        {{"big", 600}, {"small", side == new_side ? second : 100}});
                      })
            .cases.at(0)
            .changes;
    };
    CHECK(changes(1200, 300).at(0) == "kernel 'small' (100 ns → 300 ns) explains all of the change in kernels");
    CHECK(contains(changes(1200, 100).at(0), "host's time"));
}

TEST_CASE("a kernel that has vanished is never faster") {
    const CaseComparison compared =
        judged(8, [](Side side, double noise) {
            return side == old_side ? run_of("a", 900 * noise, {{"blur", 800}}) : run_of("a", 500 * noise);
        }).cases.at(0);
    CHECK(compared.keys.size() == 2);
    CHECK(compared.verdict() == Verdict::inconclusive);
    CHECK(compared.changes.at(0) == "kernel 'blur' has vanished");
}

TEST_CASE("a total that rises from 0 is slower, with no ratio") {
    const Judgement kernels = judged(8,
                                     [](Side side, double) {
                                         return side == new_side ? run_of("a", 900, {{"blur", 800}}) : run_of("a", 900);
                                     })
                                  .cases.at(0)
                                  .keys.at(1);
    CHECK(kernels.verdict == Verdict::slower);
    CHECK(!(kernels.ratio || kernels.interval));
}

TEST_CASE("batches are held against single calls by their means") {
    const CaseComparison compared =
        judged(6, [](Side side, double noise) {
            TestResult test = run_of("a", noise * (side == old_side ? 24 : 60));
            test.batch = side == old_side ? 1 : 8;
            for (const double ns : side == old_side ? std::vector{24.0, 24.0, 224.0} : std::vector<double>{}) {
                test.measurements.merge(run_of("a", noise * ns).measurements);
            }
            return test;
        }).cases.at(0);
    CHECK(compared.verdict() == Verdict::faster);
    CHECK(*compared.keys.at(0).ratio == Approx(60.0 / 74));
}

TEST_CASE("the mean decides where it tells another story than the median") {
    using Times = std::vector<double>;
    const bool is_paired = GENERATE(false, true);
    const auto [before, after, verdict, statistic, ratio] =
        GENERATE(std::tuple{Times{1, 1, 1}, Times{1, 1, 20}, Verdict::slower, Statistic::mean, 22.0 / 3},
                 std::tuple{Times{1, 1, 20}, Times{2, 2, 2}, Verdict::faster, Statistic::mean, 6.0 / 22},
                 std::tuple{Times{2, 2, 2}, Times{1, 1, 20}, Verdict::slower, Statistic::mean, 22.0 / 6},
                 std::tuple{Times{2, 2, 2}, Times{1, 1, 4}, Verdict::same, Statistic::mean, 1.0},
                 std::tuple{Times{1, 1, 4}, Times{2, 2, 2}, Verdict::slower, Statistic::median, 2.0},
                 std::tuple{Times{1, 1, 20}, Times{1, 1, 20}, Verdict::same, Statistic::median, 1.0});
    const auto make = [&before = before, &after = after](Side side, double noise) {
        return run_of_calls(noise, side == old_side ? before : after);
    };
    const Judgement judgement = judged(6, make, is_paired).cases.at(0).keys.at(0);
    CHECK(judgement.verdict == verdict);
    CHECK(judgement.statistic == statistic);
    CHECK(*judgement.ratio == Approx(ratio));
}

TEST_CASE("slow runs that keep coming are slower, and a single one is not") {
    const bool is_paired = GENERATE(false, true);
    const Judgement often = beside_a_steady_case({100, 100, 100, 2000}, 60, is_paired).cases.at(0).keys.at(0);
    CHECK(often.verdict == Verdict::slower);
    CHECK(*often.ratio == Approx(5.75).epsilon(1e-3));

    std::vector<double> once(60, 100);
    once[7] = 1e5;
    const Comparison stalled = beside_a_steady_case(once, 60, is_paired);
    CHECK(stalled.cases.at(0).verdict() == Verdict::same);
    CHECK(stalled.doubts.empty());
}

TEST_CASE("an inconclusive case is cleared only if its ratio is within twice the threshold") {
    const bool is_paired = GENERATE(false, true);
    const Comparison tripled = beside_a_steady_case({300, 300, 90}, 6, is_paired);
    REQUIRE(tripled.cases.at(0).verdict() == Verdict::inconclusive);
    REQUIRE(tripled.doubts.size() == 1);
    CHECK(tripled.doubts[0].cause == DoubtCause::may_be_slower);
    CHECK(tripled.doubts[0].cases == std::vector<std::string>{"a"});
    CHECK(tripled.cases[0].changes.empty());

    const Comparison near = beside_a_steady_case({109, 109, 90}, 6, is_paired);
    CHECK(near.cases.at(0).verdict() == Verdict::inconclusive);
    CHECK(near.doubts.empty());
}

TEST_CASE("the runs of an earlier build do not clear a slower one in the same folder") {
    std::vector<double> times(30, 100);
    std::fill(times.end() - 4, times.end(), 300);
    CHECK(beside_a_steady_case(times, 30, false).doubts.at(0).cause == DoubtCause::mixed_runs);
    std::reverse(times.begin(), times.end());
    CHECK(beside_a_steady_case(times, 30, false).doubts.empty());
}

TEST_CASE("a comparison in which no case has a verdict clears nothing") {
    const Comparison comparison = judged(6, [run = 0](Side side, double) mutable {
        return run_of("a", side == old_side ? 100 : ++run % 2 == 0 ? 80 : 125);
    });
    CHECK(comparison.doubts.at(0).cause == DoubtCause::all_inconclusive);
}

TEST_CASE("a partial run of the old side does not hide a regression") {
    const Comparison comparison = judged(6, [is_first = true](Side side, double noise) mutable {
        Measurement time{noise * (side == new_side ? 2 : 1), "ns"};
        time.details().subject = Subject::all_kernels;
        time.details().partial = std::exchange(is_first, false);
        TestResult test{"a"};
        test.measurements.add("OpenCLTimer/[kernels]", time);
        return test;
    });
    CHECK(comparison.has_regression());
}

TEST_CASE("a program that loses frames is slower, though the others are as quick as before") {
    const int lost = GENERATE(0, 1, 20);
    const auto make = [&](Side side, double) {
        const int dropped = side == new_side ? lost : 0;
        TestResult test{"a"};
        Measurement count{dropped, "count", Measurement::Kind::level};
        count.details().subject = Subject::frames_lost;
        test.measurements.add("Frame/[lost]", count);
        Measurement latency{1000, "ns", Measurement::Kind::per_launch};
        latency.details().subject = Subject::frame_latency;
        for (int frame = dropped; frame < 40; ++frame) {
            test.measurements.add("Frame/latency", latency);
        }
        return test;
    };
    const CaseComparison compared = judged(6, make).cases.at(0);
    CHECK(compared.verdict() == (lost == 20 ? Verdict::slower : Verdict::same));
    CHECK(compared.keys.size() == (lost == 0 ? 1 : 2));
    CHECK(*compared.keys.back().ratio == Approx(1 - lost / 40.0));
}

TEST_CASE("names stay text in Markdown") {
    const std::string markdown = comparison_markdown(judged(1, [](Side side, double) {
        return run_of("a|`<b>\n", 1, {{side == old_side ? "<img>@all" : "k", 1}});
    }));
    CHECK(contains(markdown, "| `` a\\|`<b>\\n `` | wall clock |"));
    CHECK(contains(markdown, "'\\<img\\>@&#8203;all' has vanished"));
}
