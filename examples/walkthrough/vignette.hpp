// Brightens the dark corners of a camera's frames. It is slow on purpose; docs/walkthrough.md finds out why.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cmath>
#include <vector>

class Vignette {
public:
    static constexpr std::size_t width = 1920, height = 1080, pixels = width * height;

    Vignette() {
        for (std::size_t i = 0; i < pixels; ++i) {
            const std::size_t row = i / width;
            const float across = static_cast<float>(i % width) / width, down = static_cast<float>(row) / height;
            gains_[i] = 1 + std::hypot(across - 0.5F, down - 0.5F);
        }
        kernel_.setArg(0, frame_buffer_);
        kernel_.setArg(1, gain_buffer_);
    }

    void correct(std::vector<unsigned char>& frame) {
        queue_.enqueueWriteBuffer(gain_buffer_, CL_TRUE, 0, pixels * sizeof(float), gains_.data());
        queue_.enqueueWriteBuffer(frame_buffer_, CL_TRUE, 0, pixels, frame.data());
        queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, pixels / 16);
        queue_.enqueueReadBuffer(frame_buffer_, CL_TRUE, 0, pixels, frame.data());
    }

private:
    static constexpr const char* source = R"(
        kernel void brighten(global uchar16* frame, global const float16* gains) {
            const size_t i = get_global_id(0);
            frame[i] = convert_uchar16(convert_int16(fmin(convert_float16(frame[i]) * gains[i], 255.0f)));
        })";

    std::vector<float> gains_ = std::vector<float>(pixels);
    cl::CommandQueue queue_{cl::Context::getDefault()};
    cl::Kernel kernel_{cl::Program{source, true}, "brighten"};
    cl::Buffer frame_buffer_{CL_MEM_READ_WRITE, pixels};
    cl::Buffer gain_buffer_{CL_MEM_READ_ONLY, pixels * sizeof(float)};
};
