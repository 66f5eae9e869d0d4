#include "vignette.hpp"

#include <clgauge/clgauge.hpp>

void correct(clgauge::Test& test) {
    Vignette vignette;
    std::vector<unsigned char> frame;
    test.measure([&] { frame.assign(Vignette::pixels, 100); }, [&] { vignette.correct(frame); });
    test.expect(frame.front() == 170, "the corner is brightened");
}
CLGAUGE_CASE("Vignette/correct", correct);
