// Builds each kernel with its macros, and launches it between an upload and a download.
#include "ours.hpp"

#include "device.hpp"

#include "common.cl.hpp"
#include "cvt_color.cl.hpp"
#include "filter2d.cl.hpp"
#include "gaussian.cl.hpp"
#include "histogram.cl.hpp"
#include "hog.cl.hpp"
#include "morphology.cl.hpp"
#include "resize.cl.hpp"
#include "warp_affine.cl.hpp"

#include <clgauge/test.hpp>

namespace {

using Macros = std::initializer_list<std::pair<const char*, int>>;

/// Says how the pixels are dealt to work-items and work-groups.
struct Tiling {
    Tiling(const clgauge::Test& test, int rows_an_item)
        : wx(test.get<std::size_t>("wx")), wy(test.get<std::size_t>("wy")), vector(test.get<int>("vector")),
          rows(rows_an_item) {
        if ((vector != 4 && vector != 8 && vector != 16) || rows < 1 || wx < 1 || wy < 1) {
            throw clgauge::Error{"vector must be 4, 8 or 16, and wx, wy and rows at least 1"};
        }
    }
    explicit Tiling(const clgauge::Test& test) : Tiling(test, test.get<int>("rows")) {}

    cl::NDRange local() const { return {wx, wy}; }

    cl::NDRange global(Size size) const {
        return {steps_to_cover(size.width, vector * static_cast<int>(wx)) * wx,
                steps_to_cover(size.height, rows * static_cast<int>(wy)) * wy};
    }

    /// The group's shape is no macro, so the points that differ only in it share a build in the driver's cache.
    /// Warnings are off, since PoCL prints one for each vector that is wider than the CPU's.
    cl::Program build(const char* source, Macros macros = {}) const {
        std::string options = "-w -D VEC=" + std::to_string(vector) + " -D ROWS=" + std::to_string(rows);
        for (const auto& [name, value] : macros) {
            options += std::string{" -D "} + name + "=" + std::to_string(value);
        }
        return clgauge::opencl::program(std::string{common_source} + source, options);
    }

    std::size_t wx;
    std::size_t wy;
    int vector;
    int rows;
};

template <typename Range>
cl::Buffer constants(Range values) {
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer{clgauge::opencl::context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                      values.size() * sizeof values[0], values.data(), &status};
    require_success(status, "allocate a kernel's constants");
    return buffer;
}

/// Runs an upload, some launches and a download.
template <typename In, typename Out>
struct Pipeline {
    Pipeline(const Image<In>& in, Image<Out>& out) : host_in(&in), host_out(&out), from(in.size), to(out.size) {}

    /// Launches a kernel whose items cover the output, and whose arguments begin with the images and that size.
    template <typename... Arguments>
    Pipeline& cover(const Tiling& tiling, const cl::Program& program, const char* name, const Arguments&... more) {
        const Size size = host_out->size;
        launches.emplace_back(program, name, tiling.global(size), tiling.local(), from.buffer(), to.buffer(),
                              size.width, size.height, more...);
        return *this;
    }

    void operator()() const {
        from.upload(*host_in);
        for (const Launch& launch : launches) {
            launch.enqueue();
        }
        to.download(*host_out);
    }

    const Image<In>* host_in;
    Image<Out>* host_out;
    DeviceImage<In> from;
    DeviceImage<Out> to;
    std::vector<Launch> launches;
};

} // namespace

Body ours(const clgauge::Test& test, const CvtColor&, const Colour& in, Grey& out) {
    const Tiling tiling{test};
    return Pipeline{in, out}.cover(tiling, tiling.build(cvt_color_source), "cvt_color");
}

Body ours(const clgauge::Test& test, const Histogram&, const Grey& in, Counts& out) {
    const Tiling tiling{test};
    const cl::Program program =
        tiling.build(histogram_source, {{"COPIES", test.get<int>("copies")}, {"IS_ALONE", tiling.wx * tiling.wy == 1}});
    Pipeline pipeline{in, out};
    pipeline.launches.emplace_back(program, "histogram_clear", Histogram::bins, cl::NullRange, pipeline.to.buffer());
    pipeline.launches.emplace_back(program, "histogram", tiling.global({1, in.size.height}), tiling.local(),
                                   pipeline.from.buffer(), pipeline.to.buffer(), in.size.width, in.size.height);
    return pipeline;
}

Body ours(const clgauge::Test& test, const Morphology& op, const Grey& in, Grey& out) {
    const Tiling tiling{test};
    const cl::Program program = tiling.build(morphology_source, {{"ERODES", op.erodes}, {"RADIUS", op.radius}});
    return Pipeline{in, out}.cover(tiling, program, op.erodes ? "erode" : "dilate");
}

Body ours(const clgauge::Test& test, const Filter2D&, const Real& in, Real& out) {
    const Tiling tiling{test};
    return Pipeline{in, out}.cover(tiling, tiling.build(filter2d_source), "filter2d", constants(Filter2D::weights));
}

Body ours(const clgauge::Test& test, const Gaussian& op, const Real& in, Real& out) {
    const Tiling tiling{test};
    const bool is_fused = test.get<bool>("fused");
    const cl::Program program = tiling.build(gaussian_source, {{"TAPS_X", op.taps.width},
                                                               {"TAPS_Y", op.taps.height},
                                                               {"FUSED", is_fused},
                                                               {"STAGED", test.get<bool>("staged")}});
    Pipeline pipeline{in, out};
    if (is_fused) {
        const Size tile{static_cast<int>(tiling.wx) * tiling.vector,
                        static_cast<int>(tiling.wy) * tiling.rows + op.taps.height - 1};
        return pipeline.cover(tiling, program, "gaussian", constants(op.across), constants(op.down),
                              cl::Local(tile.area() * sizeof(float)));
    }
    const Size size = in.size;
    const DeviceImage<float> between{size};
    pipeline.launches.emplace_back(program, "gaussian_rows", Tiling{test, 1}.global(size), tiling.local(),
                                   pipeline.from.buffer(), between.buffer(), size.width, size.height,
                                   constants(op.across));
    pipeline.launches.emplace_back(program, "gaussian_columns", tiling.global(size), tiling.local(), between.buffer(),
                                   pipeline.to.buffer(), size.width, size.height, constants(op.down));
    return pipeline;
}

Body ours(const clgauge::Test& test, const Resize&, const Grey& in, Grey& out) {
    const Tiling tiling{test};
    const auto ratio = [](int a, int b) { return static_cast<float>(a) / static_cast<float>(b); };
    return Pipeline{in, out}.cover(tiling, tiling.build(resize_source), "resize", in.size.width, in.size.height,
                                   ratio(in.size.width, out.size.width), ratio(in.size.height, out.size.height));
}

Body ours(const clgauge::Test& test, const WarpAffine&, const Real& in, Real& out) {
    const Tiling tiling{test};
    const std::array<double, 6> backward = WarpAffine::backward();
    const std::vector<float> matrix(backward.begin(), backward.end());
    return Pipeline{in, out}.cover(tiling, tiling.build(warp_affine_source), "warp_affine", constants(matrix));
}

Body ours(const clgauge::Test& test, const Hog& op, const Grey& in, Real& out) {
    const Tiling tiling{test, 1};
    const cl::Program program = tiling.build(
        hog_source, {{"BLOCK", op.block}, {"CELLS", op.cells}, {"BINS", op.bins()}, {"IS_SIGNED", op.is_signed()}});
    const cl::NDRange global{Size{op.cells, op.cells}.area() * tiling.wx, op.corners.size() * tiling.wy};
    const std::size_t parts = tiling.wx * tiling.wy * static_cast<std::size_t>(op.bins());
    Pipeline pipeline{in, out};
    pipeline.launches.emplace_back(program, "hog", global, tiling.local(), pipeline.from.buffer(), pipeline.to.buffer(),
                                   in.size.width, in.size.height, constants(op.corners),
                                   cl::Local(parts * sizeof(float)));
    return pipeline;
}
