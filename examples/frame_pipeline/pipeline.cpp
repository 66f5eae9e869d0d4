// Enqueues the stages of each frame, each in a region that carries the frame's number.
#define CL_HPP_ENABLE_EXCEPTIONS
#include "pipeline.hpp"
#include "stages.cl.hpp"

#include <clgauge/opencl.hpp>
#include <clgauge/region.hpp>

namespace {

/// Holds an image on the device, whose rows start at multiples of 64 bytes.
struct Plane {
    Plane(std::size_t columns, std::size_t rows)
        : width(columns), height(rows), pitch((columns + 63) / 64 * 64),
          buffer(clgauge::opencl::context(), CL_MEM_READ_WRITE, pitch * rows) {}

    void write(const cl::CommandQueue& queue, const Image& from) const {
        queue.enqueueWriteBufferRect(buffer, CL_FALSE, origin, origin, {width, height, 1}, pitch, 0, width, 0,
                                     from.pixels.data());
    }

    cl::Event read(const cl::CommandQueue& queue, Image& to) const {
        cl::Event done;
        queue.enqueueReadBufferRect(buffer, CL_FALSE, origin, origin, {width, height, 1}, pitch, 0, width, 0,
                                    to.pixels.data(), nullptr, &done);
        queue.flush();
        return done;
    }

    static constexpr std::array<std::size_t, 3> origin{};
    std::size_t width;
    std::size_t height;
    std::size_t pitch;
    cl::Buffer buffer;
};

/// Holds all that one frame in flight needs.
struct Slot {
    Slot(std::size_t width, std::size_t height)
        : planes{{{width, height}, {width, height}, {width / 2, height / 2}, {width / 2, height / 2}}},
          output(width / 2, height / 2) {}

    std::array<Plane, 4> planes;
    Image output;
    cl::Event done;
};

cl::Event launch(const cl::CommandQueue& queue, cl::Kernel& kernel, const Plane& in, const Plane& out,
                 const std::vector<cl::Event>& after = {}) {
    kernel.setArg(0, in.buffer);
    kernel.setArg(1, static_cast<cl_int>(in.pitch));
    kernel.setArg(2, out.buffer);
    kernel.setArg(3, static_cast<cl_int>(out.pitch));
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, {out.width, out.height}, cl::NullRange, &after, &done);
    queue.flush(); // Another queue may wait for this launch.
    return done;
}

} // namespace

struct Pipeline::State {
    cl::CommandQueue front{clgauge::opencl::context(), clgauge::opencl::device()};
    cl::CommandQueue back{clgauge::opencl::context(), clgauge::opencl::device()};
    cl::Program program = clgauge::opencl::program(stages_source);
    cl::Kernel smooth = clgauge::opencl::kernel(program, "smooth");
    cl::Kernel shrink = clgauge::opencl::kernel(program, "shrink");
    cl::Kernel edges = clgauge::opencl::kernel(program, "edges");
    std::vector<Slot> slots;

    Slot& slot_of(std::size_t frame) { return slots[frame % slots.size()]; }

    void enqueue(Slot& slot, const Image& input, clgauge::FrameId frame) {
        const auto stage = [&](const char* name, const auto& work) {
            const clgauge::Region region{name, frame};
            return work();
        };
        const auto& planes = slot.planes;
        stage("upload", [&] { planes[0].write(front, input); });
        const cl::Event smoothed = stage("smooth", [&] { return launch(front, smooth, planes[0], planes[1]); });
        // From here on the front queue is free for the next frame.
        stage("shrink", [&] { launch(back, shrink, planes[1], planes[2], {smoothed}); });
        stage("edges", [&] { launch(back, edges, planes[2], planes[3]); });
        slot.done = stage("download", [&] { return planes[3].read(back, slot.output); });
    }
};

Pipeline::Pipeline(std::size_t width, std::size_t height, std::size_t buffers) {
    const clgauge::Region region{"set-up"};
    state_ = std::make_unique<State>();
    const Image black{width, height};
    for (std::size_t i = 0; i < buffers; ++i) {
        // Drivers compile and allocate at first use. With no frame id, this stays out of the frames' times.
        Slot& slot = state_->slots.emplace_back(width, height);
        state_->enqueue(slot, black, {});
        slot.done.wait();
    }
}

Pipeline::~Pipeline() {
    // After an error, frames in flight still use the host's images.
    clFinish(state_->front());
    clFinish(state_->back());
}

void Pipeline::start(std::size_t frame, const Image& input) {
    state_->enqueue(state_->slot_of(frame), input, frame);
}

const Image& Pipeline::wait(std::size_t frame) {
    const clgauge::Region region{"wait", frame};
    const Slot& slot = state_->slot_of(frame);
    slot.done.wait();
    return slot.output;
}

std::vector<Image> Pipeline::stage_outputs(std::size_t frame) const {
    const clgauge::Region region{"dump"};
    std::vector<Image> images;
    for (const Plane& plane : state_->slot_of(frame).planes) {
        plane.read(state_->back, images.emplace_back(plane.width, plane.height)).wait();
    }
    return images;
}
