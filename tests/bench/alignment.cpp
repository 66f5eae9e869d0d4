// For SECONDS, launches kernels of many lengths, each inside a region that ends when the wait for it has.
#include <clgauge/opencl.hpp>
#include <clgauge/region.hpp>

#include <chrono>
#include <random>
#include <thread>

int main(int /*argc*/, char** argv) {
    const cl::CommandQueue queue = clgauge::opencl::queue();
    const cl::Buffer out{clgauge::opencl::context(), CL_MEM_READ_WRITE, sizeof(float)};
    cl::Kernel kernel = clgauge::opencl::kernel("kernel void spin(global float* out, int n) { float x = 0; for (int i "
                                                "= 0; i < n; ++i) x = x * 0.9f + 1; *out = x; }",
                                                "spin");
    kernel.setArg(0, out);
    std::mt19937 random{1};
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{std::stoi(argv[1])};
    for (int frame = 0; std::chrono::steady_clock::now() < end; ++frame) {
        kernel.setArg(1, frame % 500 == 499 ? 100'000'000 : 1 << (random() % 16));
        {
            const clgauge::Region region{"launch and wait", frame};
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
            queue.finish();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{frame % 1000 == 700 ? 2000 : 2});
    }
}
