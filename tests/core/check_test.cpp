#include "support/catch.hpp"

#include <clgauge/check.hpp>

#include <cmath>
#include <random>

using namespace clgauge;
using Floats = std::vector<float>;

TEST_CASE("a failed check names the count, the first and the worst index, and both values") {
    const Check found = check::absolute(std::vector{0, 5, 0, 9, 1}, std::vector{0, 2, 0, 1, 0}, 1);
    CHECK(found.message ==
          "2 of 5 elements differ by over 1. The first is [1]: 5, expected 2. The worst is [3]: 9, expected 1");
    CHECK(std::tuple{found.passed, found.count, found.first, found.worst} == std::tuple{false, 2U, 1U, 3U});
}

TEST_CASE("an error of either sign counts in unsigned numbers, and all 64 bits do") {
    const std::vector<std::uint8_t> low{0};
    const std::vector<std::uint8_t> high{255};
    CHECK_FALSE(check::absolute(low, high, 1));
    CHECK_FALSE(check::absolute(high, low, 1));
    CHECK_FALSE(check::exact(std::vector{UINT64_MAX}, std::vector{UINT64_MAX - 1}));
}

TEST_CASE("a black image fails a check that is relative to the peak") {
    CHECK_FALSE(check::relative(Floats{0, 0}, Floats{0.001F, -0.002F}, 0.01));
    CHECK(check::relative(Floats{1, -200}, Floats{0, -200}, 0.01));
}

TEST_CASE("NaN fails every check, against itself too") {
    const Floats nan{1, NAN};
    for (const auto& [actual, expected] : {std::pair{nan, nan}, {nan, Floats{1, 1}}, {Floats{1, 1}, nan}}) {
        CHECK(check::exact(actual, expected).first == 1);
        CHECK_FALSE(check::absolute(actual, expected, INFINITY));
        CHECK_FALSE(check::relative(actual, expected, 1e9));
        CHECK_FALSE(check::l2(actual, expected, 1e9));
        CHECK_FALSE(check::ulp(actual, expected, INT64_MAX));
    }
}

TEST_CASE("the L2 check compares norms") {
    CHECK(check::l2(Floats{3, 5}, Floats{3, 4}, 0.21));
    CHECK_FALSE(check::l2(Floats{3, 5}, Floats{3, 4}, 0.19));
}

TEST_CASE("ULPs are the steps of nextafter, across zero too") {
    CHECK_FALSE(check::ulp(Floats{1}, Floats{2}, -1));
    std::mt19937 random{1};
    for (int round = 0; round < 200; ++round) {
        const float start =
            round == 0 ? -1e-45F : std::ldexp(static_cast<float>(random() % 2001) - 1000, round % 60 - 30);
        const int steps = 2 + static_cast<int>(random() % 9);
        float moved = start;
        for (int step = 0; step < steps; ++step) {
            moved = std::nextafter(moved, INFINITY);
        }
        CHECK(check::ulp(Floats{moved}, Floats{start}, steps));
        CHECK_FALSE(check::ulp(Floats{moved}, Floats{start}, steps - 1));
    }
}

TEST_CASE("a mask leaves elements out, but a check of nothing fails") {
    const Floats actual{1, NAN};
    const Floats expected{1, 2};
    CHECK(check::exact(actual, expected, std::vector{true, false}));
    CHECK(check::exact(actual, expected, [](std::size_t index) { return index == 0; }));
    CHECK_FALSE(check::exact(actual, expected, std::vector{false, false}));
    CHECK_FALSE(check::exact(actual, expected, std::vector{true}));
    CHECK_FALSE(check::exact(Floats{}, Floats{}));
    CHECK_FALSE(check::exact(Floats{1}, expected));
}
