// Says what each operator is asked to do. Its three implementations are overloaded on these types.
#pragma once

#include "image.hpp"

#include <functional>

/// Makes one call of an implementation, with its copies. It refers to the images that it was made for.
using Body = std::function<void()>;

struct CvtColor {};

struct Histogram {
    static constexpr int bins = 256;
};

/// Dilates or erodes by an ellipse. Pixels outside the image never affect the result.
struct Morphology {
    bool erodes;
    int radius; ///< It is 1 or 2.
};

struct Filter2D {
    static constexpr std::array<float, 9> weights{-1, 0, 1, -1, 0, 1, -1, 0, 1};
};

struct Gaussian {
    static constexpr double sigma_x = 7;
    static constexpr double sigma_y = 9;

    explicit Gaussian(int taps_across);

    Size taps;
    std::vector<float> across;
    std::vector<float> down;
};

/// Scales to the size of the output.
struct Resize {};

struct WarpAffine {
    static constexpr std::array<double, 6> forward{2, 0.5, -500, 0.333, 3, -500};

    /// Returns the inverse matrix, which leads from the output to the input.
    static std::array<double, 6> backward();
};

/// Gives a row for each place: the bins of each cell, not normalised. A block may reach past the image.
struct Hog {
    static constexpr int places = 49;

    Hog(int block_side, int cells_across, Size image, std::uint64_t seed);

    bool is_signed() const { return cells == 4; }
    int bins() const { return is_signed() ? 8 : 4; }
    Size output() const { return {cells * cells * bins(), places}; }

    int block;
    int cells;
    std::vector<std::array<std::int32_t, 2>> corners;
};
