// Adds two vectors many times over, in a plain loop or in a kernel.
#define CL_HPP_ENABLE_EXCEPTIONS
#include "vadd.hpp"
#include "vadd.cl.hpp"

#include <clgauge/opencl.hpp>

void Vectors::fill(std::size_t iteration) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        a[i] = static_cast<int>(i + 1);
        b[i] = static_cast<int>(2 * i + iteration);
    }
}

bool Vectors::has_answer(std::size_t iteration) const {
    for (std::size_t i = 0; i < sum.size(); ++i) {
        if (sum[i] != static_cast<int>(3 * i + iteration + 1)) {
            return false;
        }
    }
    return true;
}

std::function<void()> vadd_on_cpu(Vectors& vectors) {
    return [&vectors] {
        // The pointers are volatile as in the kernel, so that both do the same work.
        const volatile int* const a = vectors.a.data();
        const volatile int* const b = vectors.b.data();
        volatile int* const sum = vectors.sum.data();
        const std::size_t size = vectors.sum.size();
        for (std::size_t pass = 0; pass < size; ++pass) {
            for (std::size_t i = 0; i < size; ++i) {
                sum[i] = a[i] + b[i];
            }
        }
    };
}

std::function<void()> vadd_on_opencl(Vectors& vectors) {
    const std::size_t bytes = vectors.sum.size() * sizeof(int);
    const cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer a{clgauge::opencl::context(), CL_MEM_READ_ONLY, bytes};
    const cl::Buffer b{clgauge::opencl::context(), CL_MEM_READ_ONLY, bytes};
    const cl::Buffer sum{clgauge::opencl::context(), CL_MEM_WRITE_ONLY, bytes};
    cl::Kernel kernel = clgauge::opencl::kernel(vadd_source, "vadd");
    kernel.setArg(0, a);
    kernel.setArg(1, b);
    kernel.setArg(2, sum);

    // It asks for no events: clgauge adds its own.
    auto run = [=, &vectors] {
        queue.enqueueWriteBuffer(a, CL_FALSE, 0, bytes, vectors.a.data());
        queue.enqueueWriteBuffer(b, CL_FALSE, 0, bytes, vectors.b.data());
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, vectors.sum.size());
        queue.enqueueReadBuffer(sum, CL_FALSE, 0, bytes, vectors.sum.data());
        queue.finish();
    };
    run(); // Some drivers compile at the first launch, which would miss a deadline.
    return run;
}
