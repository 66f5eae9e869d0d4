// Loops with regions and frames, for the test driver. With clgauge's flags after the habit, it makes a Session.
#include "plain_opencl.h"

#include <clgauge/region.hpp>
#include <clgauge/session.hpp>

#include <csignal>
#include <optional>
#include <poll.h>
#include <thread>
#include <unistd.h>

namespace {

using clgauge::Region;
using namespace std::chrono_literals;

void launch(cl_command_queue queue, cl_kernel kernel) {
    check(clEnqueueTask(queue, kernel, 0, nullptr, nullptr));
}

/// Ten frames are enqueued at once on two queues, and only then waited for. Id 4 never begins, and 7 is dropped.
void overlapping() {
    const Device device = open_device();
    cl_command_queue second = clCreateCommandQueue(device.context, device.id, 0, nullptr);
    cl_kernel rectify = named_kernel(device, "real_2000000");
    cl_kernel resize = named_kernel(device, "real_500000");
    for (int frame = 0; frame < 10; ++frame) {
        if (frame != 4) {
            const Region region{"rectify", frame};
            launch(device.queue, rectify);
        }
    }
    check(clFinish(device.queue));
    for (int frame = 0; frame < 10; ++frame) {
        if (frame != 4 && frame != 7) {
            const clgauge::OpenRegion region = clgauge::begin_region("resize", frame);
            launch(second, resize);
            std::thread{[&] { check(clFinish(second)), region.end(); }}.join();
        }
    }
}

/// No region: an upload, two kernels and a download, and then a rest that is no part of any frame.
void unmarked() {
    const Device device = open_device();
    cl_kernel first = named_kernel(device, "real_300000");
    cl_kernel second = named_kernel(device, "real_100000");
    std::array<char, 64> data{};
    cl_mem buffer = clCreateBuffer(device.context, 0, data.size(), nullptr, nullptr);
    for (int frame = 0; frame < 5; ++frame) {
        check(clEnqueueWriteBuffer(device.queue, buffer, CL_FALSE, 0, 64, data.data(), 0, nullptr, nullptr));
        launch(device.queue, first);
        check(clEnqueueWriteBuffer(device.queue, buffer, CL_FALSE, 0, 8, data.data(), 0, nullptr, nullptr));
        launch(device.queue, second);
        check(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, 32, data.data(), 0, nullptr, nullptr));
        std::this_thread::sleep_for(200ms);
    }
}

/// As an ffmpeg filter does: thirty frames of three planes, with an upload, a launch and a download for each plane.
/// Before them may come the last launch of an earlier frame, as it does after --skip.
void planes(std::size_t chroma_size, bool starts_mid_frame) {
    const Device device = open_device();
    cl_kernel filter = named_kernel(device, "k_1000");
    const std::array<std::size_t, 3> sizes{64, chroma_size, chroma_size};
    std::array<char, 64> data{};
    cl_mem buffer = clCreateBuffer(device.context, 0, data.size(), nullptr, nullptr);
    if (starts_mid_frame) {
        launch(device.queue, filter);
    }
    for (int frame = 0; frame < 30; ++frame) {
        for (const std::size_t size : sizes) {
            check(clEnqueueWriteBuffer(device.queue, buffer, CL_FALSE, 0, size, data.data(), 0, nullptr, nullptr));
        }
        for (const std::size_t size : sizes) {
            check(clEnqueueNDRangeKernel(device.queue, filter, 1, nullptr, &size, nullptr, 0, nullptr, nullptr));
        }
        for (const std::size_t size : sizes) {
            check(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, size, data.data(), 0, nullptr, nullptr));
        }
    }
}

void on_the_host(int frames, std::chrono::milliseconds each) {
    for (int frame = 0; frame < frames; ++frame) {
        const Region whole{"loop", frame};
        const Region inner{std::string{"odd \"name\"\n"} + std::string(60, 'x')};
        std::this_thread::sleep_for(each);
    }
}

/// Goes round until its input ends. With `stalls`, the second round lasts until then.
void until_input_ends(bool stalls) {
    const Region whole{"all"};
    pollfd input{STDIN_FILENO, POLLIN, 0};
    for (int round = 0, ready = 0; ready == 0; ++round) {
        const Region step{"step"};
        ready = poll(&input, 1, stalls && round > 0 ? -1 : 20);
    }
}

} // namespace

int main(int argc, char** argv) {
    std::optional<clgauge::Session> session;
    if (argc > 2) {
        session.emplace(argc, argv);
    }
    const std::string habit = session ? session->arguments().at(0) : argv[1];
    if (habit == "overlapping" || habit == "killed") {
        overlapping();
    } else if (habit == "serves" || habit == "stalls") {
        until_input_ends(habit == "stalls");
    } else if (habit == "unmarked") {
        unmarked();
    } else if (habit == "yuv420" || habit == "yuv444" || habit == "mid_frame") {
        planes(habit == "yuv420" ? 16 : 64, habit == "mid_frame");
    } else {
        on_the_host(habit == "many"      ? 200'000
                    : habit == "endless" ? 1'000'000'000
                                         : 100,
                    habit == "paced" ? 10ms : 0ms);
    }
    if (habit == "killed") {
        static_cast<void>(raise(SIGKILL));
    }
}
