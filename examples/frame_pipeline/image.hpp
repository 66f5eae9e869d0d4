// Holds an 8-bit grey image on the host, without row padding.
#pragma once

#include <cstdint>
#include <vector>

struct Image {
    Image(std::size_t columns, std::size_t rows) : width(columns), height(rows), pixels(columns * rows) {}

    std::size_t width;
    std::size_t height;
    std::vector<std::uint8_t> pixels;
};
