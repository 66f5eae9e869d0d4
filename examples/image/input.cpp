// Generates or tiles a colour picture, and converts it to grey and to floats.
#include "input.hpp"

#include "reference.hpp"

#include <random>

namespace {

/// Draws ramps and hard edges under noise, so that every level occurs and neighbours seldom agree.
Colour generated(Size size, std::uint64_t seed) {
    std::mt19937_64 generator{seed};
    Colour image{size};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const int ramp = (100 + x / 3 + y / 2 + (x / 37 + y / 23) % 2 * 150) % 320 - 64;
            std::uint64_t noise = generator();
            for (std::uint8_t& channel : image.row(y)[x]) {
                channel = static_cast<std::uint8_t>(std::clamp(ramp + static_cast<int>(noise % 64), 0, 255));
                noise /= 64;
            }
        }
    }
    return image;
}

Colour repeated(const Colour& picture, Size size) {
    Colour image{size};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            image.row(y)[x] = picture.row(y % picture.size.height)[x % picture.size.width];
        }
    }
    return image;
}

} // namespace

Input make_input(const Colour& picture, Size size, std::uint64_t seed) {
    Colour colour = picture.pixels.empty() ? generated(size, seed) : repeated(picture, size);
    Grey grey{size};
    compute(CvtColor{}, colour, grey);
    Real real{size};
    std::transform(grey.pixels.begin(), grey.pixels.end(), real.pixels.begin(),
                   [](float level) { return level / 255; });
    return {std::move(colour), std::move(grey), std::move(real)};
}
