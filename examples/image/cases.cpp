// Gives each operator its problem sizes, tunables and tolerances.
#include "cases.hpp"

#include "operator_test.hpp"

#include <clgauge/case.hpp>

namespace {

constexpr Tolerance rounding{1e-5, 1e-5};

void cvt_color(const OperatorTest& test) {
    // OpenCV's weights have 15 bits.
    test.run<Colour, Grey>(CvtColor{}, test.size(), {0, 1});
}

void histogram(const OperatorTest& test) {
    test.run<Grey, Counts>(Histogram{}, {Histogram::bins, 1}, {});
}

template <bool Erodes>
void morphology(const OperatorTest& test) {
    const int side = test.parameter("ellipse", 3, 5);
    OperatorTest::require(side != 4, "ellipse must be 3 or 5");
    test.run<Grey, Grey>(Morphology{Erodes, side / 2}, test.size(), {});
}

void filter2d(const OperatorTest& test) {
    test.run<Real, Real>(Filter2D{}, test.size(), rounding);
}

void gaussian(const OperatorTest& test) {
    const int taps = test.parameter("taps", 1, 99);
    OperatorTest::require(taps % 2 == 1, "taps must be odd");
    test.run<Real, Real>(Gaussian{taps}, test.size(), rounding);
}

void resize(const OperatorTest& test) {
    const Size to{test.parameter("to_width", 1, longest_side), test.parameter("to_height", 1, longest_side)};
    test.run<Grey, Grey>(Resize{}, to, {1, 1});
}

void warp_affine(const OperatorTest& test) {
    // A float places a sample to about 1/1000 of a pixel in the largest image, and OpenCV 4 to 1/32 in any.
    test.run<Real, Real>(WarpAffine{}, test.size(), {2e-3, 1.0 / 16});
}

void hog(const OperatorTest& test) {
    const int block = test.parameter("block", 8, 1024);
    const int cells = test.parameter("cells", 2, 4);
    OperatorTest::require(block % 8 == 0 && cells != 3, "block must be a multiple of 8, and cells 2 or 4");
    const Hog op{block, cells, test.size(), test.seed()};
    test.run<Grey, Real>(op, op.output(), {1e-4});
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
    const auto add = [&](const std::string& name, void (*run)(const OperatorTest&)) {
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
    const auto add_tiled = [&](const std::string& name, void (*run)(const OperatorTest&)) {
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
