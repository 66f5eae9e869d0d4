// Loops for the test driver, whose kernels take real time: `loops frames|few|service|ahead|long [a Session's flag]`.
#include "plain_opencl.h"

#include <clgauge/session.hpp>

#include <optional>
#include <string>
#include <thread>

namespace {

void launch_often(cl_command_queue queue, cl_kernel kernel, int count) {
    const size_t size = 1;
    for (; count > 0; --count) {
        check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr, nullptr));
    }
}

void run_frames(const Device& device, int count) {
    cl_kernel kernel = named_kernel(device, "real_1000");
    int value = 0;
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_READ_WRITE, sizeof value, nullptr, nullptr);
    for (; count > 0; --count) {
        launch_often(device.queue, kernel, 12);
        check(clFinish(device.queue));
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
        launch_often(device.queue, named_kernel(device, "real_2000"), 1);
    }
    check(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
}

} // namespace

int main(int argc, char** argv) {
    std::optional<clgauge::Session> session;
    if (argc > 2) {
        session.emplace(std::vector<std::string>{argv[2]});
    }
    const std::string mode = argc > 1 ? argv[1] : "";
    const Device device = open_device();
    if (mode == "ahead") {
        cl_kernel first = named_kernel(device, "real_30000");
        cl_kernel second = named_kernel(device, "real_70000");
        for (int repeat = 0; repeat < 3000; ++repeat) {
            launch_often(device.queue, first, 1);
            launch_often(device.queue, second, 1);
        }
    } else if (mode == "long") {
        launch_often(device.queue, named_kernel(device, "real_1"), 300'000);
    } else {
        run_frames(device, mode == "service" ? 600 : mode == "few" ? 3 : 40);
    }
    check(clFinish(device.queue));
}
