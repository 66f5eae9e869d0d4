// Tests the rank statistics against SciPy's answers, and the shape of samples against simulated series.
#include "stats/sample_shape.hpp"
#include "support/catch.hpp"

#include <clgauge/measurement.hpp>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

nlohmann::json reference(const char* part) {
    return nlohmann::json::parse(std::ifstream{TEST_DATA "/scipy_reference.json"}).at(part);
}

template <typename Draw>
Reals drawn(std::size_t count, Draw draw) {
    Reals values;
    while (values.size() < count) {
        values.push_back(draw(static_cast<double>(values.size())));
    }
    return values;
}

} // namespace

TEST_CASE("the rank-sum test and its interval agree with SciPy") {
    for (const auto& row : reference("rank_sum")) {
        const Reals before = row["old"];
        const Reals after = row["new"];
        CHECK(rank_sum_test(before, after) == Approx(row["p"].get<double>()).epsilon(1e-9));
        if (row.contains("interval")) {
            Reals shifts;
            for (const double a : before) {
                for (const double b : after) {
                    shifts.push_back(b - a);
                }
            }
            const Interval interval = shift_interval(shifts, before.size(), after.size(), 0.05).value();
            CHECK(Reals{interval.low, interval.high} == row["interval"].get<Reals>());
        }
    }
}

TEST_CASE("the sign test and the median's interval agree with SciPy") {
    for (const auto& row : reference("sign")) {
        Reals differences(row[1].get<std::size_t>(), -1);
        std::fill_n(differences.begin(), row[0].get<std::size_t>(), 2);
        differences.push_back(0);
        CHECK(sign_test(differences) == Approx(row[2].get<double>()).epsilon(1e-9));
    }
    for (const auto& row : reference("median_rank")) {
        const auto rank = median_rank(row[0], row[1]);
        CHECK((rank ? static_cast<int>(*rank) : -1) == row[2].get<int>());
    }
}

TEST_CASE("Holm's correction multiplies the least p by the count, and keeps the order") {
    CHECK(holm({0.25, 0.0625, 0.078125, 0.625}) == Reals{0.5, 0.25, 0.25, 0.625});
    CHECK(holm({0.75, 0.75}) == Reals{1, 1});
}

TEST_CASE("an interval from the sketch holds the exact one, and a batch divides both") {
    std::mt19937 random{3};
    Reals values = drawn(5000, [&](double) { return std::lognormal_distribution{10.0, 0.1}(random); });
    Measurement measurement{values.front(), "ns"};
    std::for_each(values.begin() + 1, values.end(), [&](double value) { measurement.merge({value, "ns"}); });
    const Interval exact = median_interval(values, 0.05).value();
    const Interval sketched = measurement.median_interval().value();
    CHECK((sketched.low <= exact.low && sketched.low > 0.99 * exact.low));
    CHECK((sketched.high >= exact.high && sketched.high < 1.01 * exact.high));
    CHECK(detail::per_call(measurement, 64).median_interval()->high == sketched.high / 64);
    CHECK(detail::per_call(measurement, 64).stddev() == Approx(measurement.stddev() / 64));
    CHECK(detail::per_call(Measurement{8, "W", Measurement::Kind::level}, 4).median() == 8);
}

TEST_CASE("drift and two modes are found where they are, and seldom elsewhere") {
    std::mt19937 random{4};
    const auto noise = [&] { return std::lognormal_distribution{0.0, 0.02}(random); };
    int false_alarms = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const Reals plain = drawn(trial % 2 == 0 ? 40 : 300, [&](double) { return 100 * noise(); });
        false_alarms += drift_of(plain) || two_modes_of(plain) ? 1 : 0;
    }
    CHECK(false_alarms <= 4);
    CHECK(early_share_of_drift(drawn(90, [](double i) { return i < 30 ? 200.0 : 100.0; })) == 1);
    CHECK(early_share_of_drift(drawn(90, [](double i) { return 100 + i; })) == Approx(0.5));
    CHECK(drift_of(drawn(90, [&](double i) { return (100 + i) * noise(); })).value() ==
          Approx(60 / 114.5).margin(0.05));
    const TwoModes modes =
        two_modes_of(drawn(90, [&](double i) { return (std::fmod(i, 3) == 0 ? 150 : 100) * noise(); })).value();
    CHECK(modes.low == Approx(100).epsilon(0.02));
    CHECK(modes.high == Approx(150).epsilon(0.02));
    CHECK(modes.high_share == Approx(1.0 / 3).margin(0.02));
}
