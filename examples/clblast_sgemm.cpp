// Measures a library that links the loader and launches kernels of its own.
#include "random_input.hpp"

#include <clgauge/clgauge.hpp>
#include <clgauge/opencl.hpp>

#include <clblast.h>
#include <cmath>

namespace {

using Matrix = std::vector<float>;

bool is_product(const Matrix& a, const Matrix& b, const Matrix& product, std::size_t n) {
    for (std::size_t row = 0; row < n; ++row) {
        for (std::size_t column = 0; column < n; ++column) {
            double sum = 0;
            for (std::size_t k = 0; k < n; ++k) {
                sum += double{a[row * n + k]} * b[k * n + column];
            }
            if (!(std::fabs(product[row * n + column] - sum) <= 1e-4 * sum)) {
                return false;
            }
        }
    }
    return true;
}

void sgemm(clgauge::Test& test) {
    const auto n = test.get<std::size_t>("n");
    Matrix a = random_floats(n * n, test.seed());
    Matrix b = random_floats(n * n, test.seed() + 1);
    Matrix product(n * n);
    cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer on_device_a{queue, a.begin(), a.end(), true};
    const cl::Buffer on_device_b{queue, b.begin(), b.end(), true};
    const cl::Buffer on_device_product{queue, product.begin(), product.end(), false};

    test.flops(2 * n * n * n);
    test.measure([&] {
        const clblast::StatusCode status =
            clblast::Gemm(clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kNo, n, n, n, 1.0F,
                          on_device_a(), 0, n, on_device_b(), 0, n, 0.0F, on_device_product(), 0, n, &queue());
        if (status != clblast::StatusCode::kSuccess) {
            throw clgauge::Error{"CLBlast failed with status " + std::to_string(static_cast<int>(status))};
        }
    });
    cl::copy(queue, on_device_product, product.begin(), product.end());
    test.expect(is_product(a, b, product, n), "the product differs from the CPU's");
}

} // namespace

CLGAUGE_CASE("CLBlast/sgemm", sgemm).over("n", {256});
