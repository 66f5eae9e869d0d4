// Tests that the values which presets and logs store are found on a case's axes.
#include "support/catch.hpp"
#include "tune/points.hpp"

using namespace clgauge;
using namespace clgauge::detail;

TEST_CASE("a stored value is found with a float's digits or a double's") {
    const double stored = GENERATE(0.00024414062, 0.000244140625);
    CHECK(index_on({"step", {0.5, 1.0 / 4096}}, {{"step", stored}}) == 1U);
    CHECK(index_on({"step", {0.5F, 1.0F / 4096}}, {{"step", stored}}) == 1U);
    CHECK(!index_on({"step", {0.5, 0.00024414063}}, {{"step", stored}}));
}

TEST_CASE("a stored value that is on the axis wins over one that only rounds to it") {
    const Axis axis{"step", {static_cast<double>(0.1F), 0.1}};
    CHECK(index_on(axis, {{"step", 0.10000000149011612}}) == 0U);
    CHECK(index_on(axis, {{"step", 0.1}}) == 1U);
}

TEST_CASE("the value nearest to a stored one goes by ratio, or by difference if there is none") {
    const auto nearest = [](const std::vector<Value>& values, const Value& stored) {
        return values[nearest_point(Space{{{"x", values}}}, {{"x", stored}}, {0}).front()];
    };
    CHECK(nearest({4, 16, 60}, 64) == Value{60});
    CHECK(nearest({4, 32, 100}, 64) == Value{100});
    CHECK(nearest({0.5F, 0.1F, 0.01F}, 0.08) == Value{0.1F});
    CHECK(nearest({8, 0, -4}, -3) == Value{-4});
    CHECK(nearest({8, 0}, 1) == Value{0});
    CHECK(nearest({8, 2}, 0) == Value{2});
    CHECK(nearest({"auto", "4", "60"}, "64") == Value{"60"});
    CHECK(nearest({"rows", "columns"}, "tiles") == Value{"rows"});
    CHECK(nearest({"rows", "columns"}, "columns") == Value{"columns"});
}

TEST_CASE("the nearest point is an allowed one, and moves the tunables that have least far to go") {
    Space space{{{"x", {4, 48, 60, 1000}}, {"y", {1, 2, 16}}, {"new", {"a", "b"}}}};
    const Parameters stored{{"x", 64}, {"y", 15}, {"gone", 1}};
    CHECK(nearest_point(space, stored, {0, 0, 1}) == Coordinates{2, 2, 1});
    space.allows = [](const Coordinates& point) { return point[0] != 2 || point[1] != 2; };
    CHECK(nearest_point(space, stored, {0, 0, 1}) == Coordinates{1, 2, 1});
    space.allows = [](const Coordinates& point) { return point == Coordinates{3, 1, 0}; };
    CHECK(nearest_point(space, stored, {0, 0, 1}) == Coordinates{3, 1, 0});
}
