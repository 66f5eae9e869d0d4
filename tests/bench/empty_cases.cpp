// Cases that cost nothing, to show what the Framework and the writers cost.
#include <clgauge/clgauge.hpp>

CLGAUGE_CASE("Empty/case", [](clgauge::Test& test) { test.measure([] {}); }).over(clgauge::range("row", 1, 10'000));
