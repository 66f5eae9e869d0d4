// Corrects 200 made-up frames. It knows nothing of clgauge.
#include "vignette.hpp"

#include <cstdio>

int main() try {
    Vignette vignette;
    std::vector<unsigned char> frame;
    long corners = 0;
    for (int number = 0; number < 200; ++number) {
        frame.assign(Vignette::pixels, static_cast<unsigned char>(number / 2));
        frame.back() = static_cast<unsigned char>(number);
        vignette.correct(frame);
        corners += frame.front();
    }
    std::printf("The corners add up to %ld.\n", corners);
} catch (const std::exception& error) {
    std::printf("OpenCL failed in %s.\n", error.what());
    return 1;
}
