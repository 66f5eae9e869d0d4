// Cases that keep every writer busy, on the test driver. OVERSIZED adds a dataset of 10^12 rows.
#include "plain_opencl.h"

#include <clgauge/clgauge.hpp>

namespace {

void launch(clgauge::Test& test) {
    static const Device device = open_device();
    static cl_kernel kernel = named_kernel(device, "k_1000");
    test.measure([&] {
        const clgauge::Region region{"stage"};
        check(clEnqueueTask(device.queue, kernel, 0, nullptr, nullptr));
    });
}

clgauge::Dataset extra_rows() {
    const char* const asked = std::getenv("OVERSIZED");
    const std::string how = asked != nullptr ? asked : "";
    const auto side = [](const char* name) { return clgauge::range(name, 1, 10'000); };
    return how == "range"     ? clgauge::range("a", 1, 1'000'000'000'000)
           : how == "product" ? product(product(side("a"), side("b")), side("c"))
                              : clgauge::Dataset{};
}

} // namespace

CLGAUGE_CASE("Plain/launch", launch).over(clgauge::range("row", 1, 500));
CLGAUGE_CASE("Tuned/launch", launch).over(clgauge::range("row", 1, 100)).tune("x", {1, 2, 3, 4});
CLGAUGE_CASE("Extra/a_name_that_is_long_enough_for_a_regex_to_get_lost_in", launch).over(extra_rows());
