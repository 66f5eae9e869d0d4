// Draws the frames that go in, and computes on the CPU what must come out.
#pragma once

#include "image.hpp"

#include <algorithm>
#include <cstdlib>

template <typename Pixel>
Image draw(std::size_t width, std::size_t height, Pixel pixel) {
    Image image{width, height};
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
        image.pixels[i] = static_cast<std::uint8_t>(pixel(static_cast<int>(i % width), static_cast<int>(i / width)));
    }
    return image;
}

inline int pixel_at(const Image& image, int x, int y) {
    const auto column = std::min(static_cast<std::size_t>(std::max(x, 0)), image.width - 1);
    const auto row = std::min(static_cast<std::size_t>(std::max(y, 0)), image.height - 1);
    return image.pixels[row * image.width + column];
}

inline int box_mean(const Image& image, int left, int top, int side) {
    int sum = 0;
    for (int y = top; y < top + side; ++y) {
        for (int x = left; x < left + side; ++x) {
            sum += pixel_at(image, x, y);
        }
    }
    return sum / (side * side);
}

inline Image scene(std::size_t width, std::size_t height, int number) {
    return draw(width, height, [&](int x, int y) { return (x * (number + 3) + y * 7 + x * y) % 256; });
}

inline Image expected_output(const Image& in) {
    const Image smooth = draw(in.width, in.height, [&](int x, int y) { return box_mean(in, x - 1, y - 1, 3); });
    const Image small =
        draw(in.width / 2, in.height / 2, [&](int x, int y) { return box_mean(smooth, 2 * x, 2 * y, 2); });
    return draw(small.width, small.height, [&](int x, int y) {
        const int across = std::abs(pixel_at(small, x + 1, y) - pixel_at(small, x - 1, y));
        const int down = std::abs(pixel_at(small, x, y + 1) - pixel_at(small, x, y - 1));
        return std::min(across + down, 255);
    });
}
