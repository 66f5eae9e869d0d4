// Holds an image in host memory, with no gap between its rows.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

struct Size {
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool holds(int x, int y) const { return x >= 0 && x < width && y >= 0 && y < height; }
};

/// In a larger image, a float cannot place a sample as exactly as the checks demand.
constexpr int longest_side = 16384;

template <typename Pixel>
struct Image {
    explicit Image(Size extent = {}) : size(extent), pixels(extent.area()) {}

    Pixel* row(int y) { return pixels.data() + std::ptrdiff_t{y} * size.width; }
    const Pixel* row(int y) const { return pixels.data() + std::ptrdiff_t{y} * size.width; }

    /// Returns the pixel there, or the nearest one for a place outside the image.
    Pixel nearest(int x, int y) const {
        return row(std::clamp(y, 0, size.height - 1))[std::clamp(x, 0, size.width - 1)];
    }

    Size size;
    std::vector<Pixel> pixels;
};

using Rgb = std::array<std::uint8_t, 3>;
using Colour = Image<Rgb>;
using Grey = Image<std::uint8_t>;
using Real = Image<float>;
using Counts = Image<std::int32_t>;
