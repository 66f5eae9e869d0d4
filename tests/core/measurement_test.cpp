#include "support/catch.hpp"

#include <clgauge/core.hpp>

#include <cmath>
#include <random>

using namespace clgauge;

TEST_CASE("a duration that is counted by its index lands in the bucket of its value") {
    using detail::Sketch;
    const auto ns = GENERATE(as<std::int64_t>{}, 0, 1, 2, 3, 127, 128, 255, 256, 257, 258, 999'999'937, INT64_MAX);
    std::vector<std::uint64_t> counts(Sketch::steps);
    counts[Sketch::index_of(ns) % Sketch::steps] = 3;
    Sketch indexed;
    indexed.add_octave(Sketch::index_of(ns) / Sketch::steps, counts);
    Sketch direct;
    direct.add(static_cast<double>(ns), 3);
    CHECK(indexed.buckets() == direct.buckets());
}

TEST_CASE("statistics of a textbook sample") {
    const std::vector<Number> samples{2, 4, 4, 4, 5, 5, 7, 9};
    CHECK(statistics::mean(samples) == 5);
    CHECK(statistics::median(samples) == 4.5L);
    CHECK(statistics::stddev(samples) == Approx(2.138089935));
    CHECK(statistics::quantile(samples, 0.75) == 5);
    CHECK(statistics::quantile(samples, 0.99) == 9);
    CHECK(contains(error_of([] { statistics::stddev({1}); }), "at least 2"));
}

TEST_CASE("integers too large for a double stay exact") {
    Measurement stamps{std::uint64_t{1'800'000'000'000'000'001}, "ns"};
    stamps.merge({std::uint64_t{1'800'000'000'000'000'003}, "ns"});
    CHECK(stamps.min().as<std::uint64_t>() == 1'800'000'000'000'000'001);
    CHECK(stamps.median().as<std::uint64_t>() == 1'800'000'000'000'000'002);
    CHECK(stamps.stddev() == Approx(std::sqrt(2)));
}

TEST_CASE("past the raw limit, sums stay exact and quantiles are within 1%, however samples are merged") {
    std::mt19937_64 random{GENERATE(1U, 2U, 3U, 4U, 5U)};
    std::lognormal_distribution<double> spread{10, 3};
    std::vector<Number> all;
    std::uint64_t sum = 0;
    const auto draw = [&] {
        const auto value = static_cast<std::uint64_t>(spread(random));
        all.emplace_back(value);
        sum += value;
        return Measurement{value, "ns"};
    };
    Measurement whole = draw();
    for (int part = 0; part < 6; ++part) {
        Measurement piece = draw();
        for (auto left = random() % 3000; left > 0; --left) {
            piece.merge(draw());
        }
        whole.merge(piece);
    }
    CHECK(whole.raw().empty());
    CHECK(whole.count() == all.size());
    CHECK(whole.sum() == sum);
    CHECK(whole.stddev() == Approx(statistics::stddev(all)));
    std::sort(all.begin(), all.end());
    CHECK(whole.max() == all.back());
    for (const std::size_t percent : {1U, 25U, 50U, 99U}) {
        const auto exact = all[(all.size() * percent + 99) / 100 - 1].as<double>();
        CHECK(whole.quantile(static_cast<double>(percent) / 100).as<double>() == Approx(exact).epsilon(0.01));
    }
}

TEST_CASE("a map explains a key that it lacks") {
    MeasurementsMap map{{"Timer/blur", {1, "ns"}}, {"ratio", {std::nan(""), ""}}};
    map.unmeasured("Timer/other", "no stamps", 3);
    CHECK(error_of([&] { map.at("Timer/blurr"); }) == "no measurement 'Timer/blurr'. Did you mean 'Timer/blur'?");
    CHECK(error_of([&] { map.at("Timer/other"); }) == "'Timer/other' is unmeasured: no stamps");
    CHECK(contains(error_of([&] { map.at("ratio"); }), "not a finite number"));
    CHECK(contains(error_of([&] { map.add("Timer/blur", {1, "J"}); }), "another unit"));
}

TEST_CASE("datasets compose") {
    const Dataset sizes = concat(range("size", 1, 6, 2), values("size", {100}));
    const Dataset all = product(zip(sizes, values("name", {"a", "b", "c", "d"})), values("on", {false, true}));
    REQUIRE(all.size() == 8);
    CHECK(all.names() == std::vector<std::string>{"size", "name", "on"});
    CHECK(all.rows()[5] == Dataset::Row{5, "c", true});
    CHECK(all.rows()[6] == Dataset::Row{100, "d", false});
}

TEST_CASE("a wrong or huge dataset carries its problem, and throws nothing") {
    CHECK(contains(zip(range("a", 1, 2), range("b", 1, 3)).problem(), "2 and 3 rows"));
    CHECK(contains(range("a", 1, 5, 0).problem(), "never gets"));
    CHECK(contains(range("a", 0, 1'000'000'000'000).problem(), "limit"));
    CHECK(contains(product(range("a", 1, 1000), range("b", 1, 1000)).problem(), "limit"));
    CHECK(contains(product(range("a", 1, 2), range("a", 1, 2)).problem(), "used twice"));
}

TEST_CASE("a value converts only where nothing is lost") {
    CHECK(Value{300}.as<double>() == 300);
    CHECK(!Value{300}.as<std::uint8_t>());
    CHECK(!Value{-1}.as<std::size_t>());
    CHECK(!Value{0.5}.as<int>());
    CHECK(!Value{"1"}.as<int>());
}
