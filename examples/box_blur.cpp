// Measures kernels of our own, with the copies to and from the device.
#include "box_blur.cl.hpp"
#include "random_input.hpp"

#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <cmath>

namespace {

constexpr int radius = 2;

float blurred_at(const std::vector<float>& image, int size, int x, int y) {
    float sum = 0;
    for (int row = y - radius; row <= y + radius; ++row) {
        for (int column = x - radius; column <= x + radius; ++column) {
            const int place = std::clamp(row, 0, size - 1) * size + std::clamp(column, 0, size - 1);
            sum += image[static_cast<std::size_t>(place)];
        }
    }
    return sum / ((2 * radius + 1) * (2 * radius + 1));
}

bool is_blurred(const std::vector<float>& image, const std::vector<float>& result, int size) {
    auto pixel = result.begin();
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            if (!(std::fabs(*pixel++ - blurred_at(image, size, x, y)) < 1e-5F)) {
                return false;
            }
        }
    }
    return true;
}

void box_blur(clgauge::Test& test) {
    const auto size = test.get<std::size_t>("size");
    const std::vector<float> image = random_floats(size * size, test.seed());
    std::vector<float> result(image.size());
    const std::size_t bytes = image.size() * sizeof(float);

    const cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Program program = clgauge::opencl::program(box_blur_source, "-D RADIUS=" + std::to_string(radius));
    const cl::Buffer pixels{clgauge::opencl::context(), CL_MEM_READ_WRITE, bytes};
    const cl::Buffer between{clgauge::opencl::context(), CL_MEM_READ_WRITE, bytes};
    cl::Kernel rows = clgauge::opencl::kernel(program, "blur_rows");
    cl::Kernel columns = clgauge::opencl::kernel(program, "blur_columns");
    rows.setArg(0, pixels);
    rows.setArg(1, between);
    columns.setArg(0, between);
    columns.setArg(1, pixels);

    test.items(image.size());
    test.measure([&] {
        queue.enqueueWriteBuffer(pixels, CL_FALSE, 0, bytes, image.data());
        queue.enqueueNDRangeKernel(rows, cl::NullRange, {size, size});
        queue.enqueueNDRangeKernel(columns, cl::NullRange, {size, size});
        queue.enqueueReadBuffer(pixels, CL_FALSE, 0, bytes, result.data());
    });
    test.expect(is_blurred(image, result, test.get<int>("size")), "the result differs from the CPU's");
}

} // namespace

CLGAUGE_CASE("Image/box_blur", box_blur).over("size", {512, 2048});
