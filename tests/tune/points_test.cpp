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
