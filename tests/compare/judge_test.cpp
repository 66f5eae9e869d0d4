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
        alarms += std::any_of(comparison.cases.begin(), comparison.cases.end(),
                              [](const CaseComparison& compared) { return compared.verdict() == Verdict::slower; });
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

TEST_CASE("names stay text in Markdown") {
    const std::string markdown = comparison_markdown(judged(1, [](Side side, double) {
        return run_of("a|`<b>\n", 1, {{side == old_side ? "<img>@all" : "k", 1}});
    }));
    CHECK(contains(markdown, "| `` a\\|`<b>\\n `` | wall clock |"));
    CHECK(contains(markdown, "'\\<img\\>@&#8203;all' has vanished"));
}
