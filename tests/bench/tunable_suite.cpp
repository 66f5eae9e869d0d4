// Two host cases to tune. All their points do the same work, but for x=7, which does `gain` percent less.
#include "host_bodies.hpp"

#include <clgauge/clgauge.hpp>

namespace {

using clgauge::Test;

std::size_t percent_of_work(const Test& test) {
    return 100 - (test.get<int>("x") == 7 ? test.get<std::size_t>("gain") : 0);
}

void arithmetic(Test& test) {
    test.measure([state = std::uint64_t{1}, steps = 100 * percent_of_work(test)]() mutable { mix(state, steps); });
}

/// Its time depends on where the allocator puts things, and so on the process.
void heap(Test& test) {
    test.measure([blocks = 10 * percent_of_work(test)] { allocate(blocks); });
}

} // namespace

CLGAUGE_CASE("arithmetic", arithmetic).over("gain", {0, 4}).tune("x", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
CLGAUGE_CASE("heap", heap).over("gain", {0, 4}).tune("x", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
