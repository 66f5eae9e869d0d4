// Computes each operator straight from its definition.
#include "reference.hpp"

#include <cmath>

namespace {

template <typename Pixel, typename Function>
void generate(Image<Pixel>& out, Function pixel_at) {
    const Size size = out.size;
    for (int y = 0; y < size.height; ++y) {
        Pixel* const row = out.row(y);
        for (int x = 0; x < size.width; ++x) {
            row[x] = static_cast<Pixel>(pixel_at(x, y));
        }
    }
}

template <typename Sample>
double bilinear(double u, double v, Sample sample) {
    const int x = static_cast<int>(std::floor(u));
    const int y = static_cast<int>(std::floor(v));
    const auto along = [&](int line) { return (x + 1 - u) * sample(x, line) + (u - x) * sample(x + 1, line); };
    return (y + 1 - v) * along(y) + (v - y) * along(y + 1);
}

/// Shares a vote between the two whole numbers around `place`.
template <typename Add>
void share(double place, double vote, Add add) {
    const int lower = static_cast<int>(std::floor(place));
    add(lower, vote * (lower + 1 - place));
    add(lower + 1, vote * (place - lower));
}

/// Adds the vote of the pixel (x, y), which is (i, j) in its block.
void vote(const Hog& op, const Grey& in, int x, int y, int i, int j, double* sums) {
    const double pi = std::acos(-1.0);
    const double dx = in.nearest(x + 1, y) - in.nearest(x - 1, y);
    const double dy = in.nearest(x, y + 1) - in.nearest(x, y - 1);
    const double u = (i + 0.5) / op.block;
    const double v = (j + 0.5) / op.block;
    const double sigma = 0.5;
    const double weight = std::exp(-((u - 0.5) * (u - 0.5) + (v - 0.5) * (v - 0.5)) / (2 * sigma * sigma));
    const double turns = std::atan2(dy, dx) / (op.is_signed() ? 2 * pi : pi) + 2;
    share(v * op.cells - 0.5, weight * std::hypot(dx, dy), [&](int cell_y, double of_row) {
        share(u * op.cells - 0.5, of_row, [&](int cell_x, double of_cell) {
            if (Size{op.cells, op.cells}.holds(cell_x, cell_y)) {
                share(turns * op.bins() - 0.5, of_cell, [&](int bin, double of_bin) {
                    sums[(cell_y * op.cells + cell_x) * op.bins() + bin % op.bins()] += of_bin;
                });
            }
        });
    });
}

} // namespace

void compute(const CvtColor&, const Colour& in, Grey& out) {
    generate(out, [&](int x, int y) {
        const auto [red, green, blue] = in.row(y)[x];
        return (4899 * red + 9617 * green + 1868 * blue + (1 << 13)) >> 14;
    });
}

void compute(const Histogram&, const Grey& in, Counts& out) {
    std::fill(out.pixels.begin(), out.pixels.end(), 0);
    for (const std::uint8_t level : in.pixels) {
        ++out.pixels[level];
    }
}

void compute(const Morphology& op, const Grey& in, Grey& out) {
    std::fill(out.pixels.begin(), out.pixels.end(), op.erodes ? 255 : 0);
    const auto [width, height] = in.size;
    for (int dy = -op.radius; dy <= op.radius; ++dy) {
        const auto reach = static_cast<int>(std::lround(std::sqrt(op.radius * op.radius - dy * dy)));
        for (int dx = -reach; dx <= reach; ++dx) {
            for (int y = std::max(0, -dy); y < std::min(height, height - dy); ++y) {
                const std::uint8_t* const from = in.row(y + dy);
                std::uint8_t* const to = out.row(y);
                const bool erodes = op.erodes;
                for (int x = std::max(0, -dx); x < std::min(width, width - dx); ++x) {
                    to[x] = erodes ? std::min(to[x], from[x + dx]) : std::max(to[x], from[x + dx]);
                }
            }
        }
    }
}

void compute(const Filter2D&, const Real& in, Real& out) {
    generate(out, [&](int x, int y) {
        float sum = 0;
        const float* weight = Filter2D::weights.data();
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                sum += *weight++ * in.nearest(x + dx, y + dy);
            }
        }
        return sum;
    });
}

void compute(const Gaussian& op, const Real& in, Real& out) {
    const int width = in.size.width;
    const int reach = op.taps.width / 2;
    const auto add = [width](float* to, float weight, const float* from) {
        for (int x = 0; x < width; ++x) {
            to[x] += weight * from[x];
        }
    };
    std::vector<float> padded(static_cast<std::size_t>(width + 2 * reach));
    float* const line = padded.data() + reach;
    for (int y = 0; y < in.size.height; ++y) {
        std::fill_n(line, width, 0.0F);
        int source = y - op.taps.height / 2;
        for (const float weight : op.down) {
            add(line, weight, in.row(std::clamp(source++, 0, in.size.height - 1)));
        }
        std::fill_n(line - reach, reach, line[0]);
        std::fill_n(line + width, reach, line[width - 1]);
        std::fill_n(out.row(y), width, 0.0F);
        const float* shifted = padded.data();
        for (const float weight : op.across) {
            add(out.row(y), weight, shifted++);
        }
    }
}

void compute(const Resize&, const Grey& in, Grey& out) {
    const double scale_x = static_cast<double>(in.size.width) / out.size.width;
    const double scale_y = static_cast<double>(in.size.height) / out.size.height;
    generate(out, [&](int x, int y) {
        return std::lround(bilinear((x + 0.5) * scale_x - 0.5, (y + 0.5) * scale_y - 0.5,
                                    [&](int i, int j) { return in.nearest(i, j); }));
    });
}

void compute(const WarpAffine&, const Real& in, Real& out) {
    const std::array<double, 6> m = WarpAffine::backward();
    generate(out, [&](int x, int y) {
        return bilinear(m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5],
                        [&](int i, int j) { return in.size.holds(i, j) ? in.row(j)[i] : 0.0F; });
    });
}

void compute(const Hog& op, const Grey& in, Real& out) {
    float* next = out.pixels.data();
    for (const auto& [left, top] : op.corners) {
        std::vector<double> sums(static_cast<std::size_t>(out.size.width));
        for (int j = 0; j < op.block; ++j) {
            for (int i = 0; i < op.block; ++i) {
                if (in.size.holds(left + i, top + j)) {
                    vote(op, in, left + i, top + j, i, j, sums.data());
                }
            }
        }
        next = std::transform(sums.begin(), sums.end(), next, [](double sum) { return static_cast<float>(sum); });
    }
}
