#include "cases.hpp"

#include "contest.hpp"

#include <clgauge/case.hpp>

namespace {

constexpr Tolerance rounding{1e-5, 1e-5};

void cvt_color(const Contest& contest) {
    // OpenCV's weights have 15 bits.
    contest.run<Colour, Grey>(CvtColor{}, contest.size(), {0, 1});
}

void histogram(const Contest& contest) {
    contest.run<Grey, Counts>(Histogram{}, {Histogram::bins, 1}, {});
}

template <bool Erodes>
void morphology(const Contest& contest) {
    const int side = contest.within("ellipse", 3, 5);
    Contest::require(side != 4, "ellipse must be 3 or 5");
    contest.run<Grey, Grey>(Morphology{Erodes, side / 2}, contest.size(), {});
}

void filter2d(const Contest& contest) {
    contest.run<Real, Real>(Filter2D{}, contest.size(), rounding);
}

void gaussian(const Contest& contest) {
    const int taps = contest.within("taps", 1, 99);
    Contest::require(taps % 2 == 1, "taps must be odd");
    contest.run<Real, Real>(Gaussian{taps}, contest.size(), rounding);
}

void resize(const Contest& contest) {
    const Size to{contest.within("to_width", 1, longest_side), contest.within("to_height", 1, longest_side)};
    contest.run<Grey, Grey>(Resize{}, to, {1, 1});
}

void warp_affine(const Contest& contest) {
    // A float places a sample to about 1/1000 of a pixel in the largest image, and OpenCV 4 to 1/32 in any.
    contest.run<Real, Real>(WarpAffine{}, contest.size(), {2e-3, 1.0 / 16});
}

void hog(const Contest& contest) {
    const int block = contest.within("block", 8, 1024);
    const int cells = contest.within("cells", 2, 4);
    Contest::require(block % 8 == 0 && cells != 3, "block must be a multiple of 8, and cells 2 or 4");
    const Hog op{block, cells, contest.size(), contest.seed()};
    contest.run<Grey, Real>(op, op.output(), {1e-4});
}

int items_of(const clgauge::Point& point) {
    return point.get<int>("wx") * point.get<int>("wy");
}

/// Larger tiles spill out of any device's registers, and take seconds to compile.
bool has_small_tile(const clgauge::Point& point) {
    return point.get<int>("vector") * point.get<int>("rows") <= 64;
}

} // namespace

void register_cases(const Options& options) {
    const Size size = options.picture.pixels.empty() ? Size{1920, 1080} : options.picture.size;
    const auto add = [&](const std::string& name, void (*run)(const Contest&)) {
        return clgauge::Case{"Image/" + name,
                             [&options, run](clgauge::Test& test) {
                                 run({test, options});
                             }}
            .over("width", {size.width})
            .over("height", {size.height})
            .tune("wx", {16, 1, 4, 8, 32, 64, 128})
            .tune("wy", {16, 1, 2, 4, 8})
            .tune("vector", {4, 8, 16})
            .work_group("wx", "wy")
            .where([](const clgauge::Point& point) { return items_of(point) <= 1024; });
    };
    const auto add_tiled = [&](const std::string& name, void (*run)(const Contest&)) {
        return add(name, run).tune("rows", {1, 2, 4, 8}).where(has_small_tile).where([](const clgauge::Point& point) {
            return items_of(point) >= 16;
        });
    };

    add_tiled("cvt_color", cvt_color);
    add("histogram", histogram).tune("rows", {1, 4, 32}).tune("copies", {1, 4});
    add_tiled("dilate", morphology<false>).over("ellipse", {3, 5});
    add_tiled("erode", morphology<true>).over("ellipse", {3, 5});
    add_tiled("filter2D", filter2d);
    add_tiled("gaussian", gaussian)
        .over("taps", {5, 15, 25, 35, 45})
        .tune("fused", {false, true})
        .tune("staged", {true, false});
    add_tiled("resize", resize)
        .over(clgauge::zip(clgauge::values("to_width", {320, 640, 1024, 1200, 1600}),
                           clgauge::values("to_height", {240, 480, 768, 900, 1200})));
    add_tiled("warpAffine", warp_affine);
    add("hog", hog).over("block", {16, 32, 64, 128}).over("cells", {2, 4});
}
