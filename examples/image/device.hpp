// Holds images and kernels on the chosen device.
#pragma once

#include "image.hpp"

#include <clgauge/error.hpp>
#include <clgauge/opencl.hpp>

inline void require_success(cl_int status, const char* action) {
    if (status != CL_SUCCESS) {
        throw clgauge::Error{std::string{"cannot "} + action + ": OpenCL error " + std::to_string(status)};
    }
}

inline std::size_t steps_to_cover(int length, int step) {
    return static_cast<std::size_t>((length + step - 1) / step);
}

/// Its rows have the pitch that kernels/common.cl expects.
template <typename Pixel>
class DeviceImage {
public:
    /// Fills the image with NaN, so that a pixel which no kernel writes is unlikely to pass a check.
    explicit DeviceImage(Size size)
        : rows_{static_cast<std::size_t>(size.width) * sizeof(Pixel), static_cast<std::size_t>(size.height), 1},
          pitch_(steps_to_cover(size.width, 16) * 16 * sizeof(Pixel)) {
        cl_int status = CL_SUCCESS;
        buffer_ = cl::Buffer{clgauge::opencl::context(), CL_MEM_READ_WRITE, bytes(), nullptr, &status};
        require_success(status, "allocate an image");
        require_success(queue_.enqueueFillBuffer(buffer_, cl_uint{0x7FC5A55A}, 0, bytes()), "fill an image");
    }

    const cl::Buffer& buffer() const { return buffer_; }

    /// It does not wait, so `image` must live until the download.
    void upload(const Image<Pixel>& image) const {
        const Pixel* const from = image.pixels.data();
        require_success(pitch_ == rows_[0] ? queue_.enqueueWriteBuffer(buffer_, CL_FALSE, 0, bytes(), from)
                                           : queue_.enqueueWriteBufferRect(buffer_, CL_FALSE, origin, origin, rows_,
                                                                           pitch_, 0, 0, 0, from),
                        "upload an image");
    }

    void download(Image<Pixel>& image) const {
        Pixel* const to = image.pixels.data();
        require_success(pitch_ == rows_[0] ? queue_.enqueueReadBuffer(buffer_, CL_TRUE, 0, bytes(), to)
                                           : queue_.enqueueReadBufferRect(buffer_, CL_TRUE, origin, origin, rows_,
                                                                          pitch_, 0, 0, 0, to),
                        "download an image");
    }

private:
    static constexpr std::array<std::size_t, 3> origin{};

    std::size_t bytes() const { return pitch_ * rows_[1]; }

    std::array<std::size_t, 3> rows_;
    std::size_t pitch_;
    cl::CommandQueue queue_ = clgauge::opencl::queue();
    cl::Buffer buffer_;
};

/// Holds a kernel with its arguments and its range.
class Launch {
public:
    template <typename... Arguments>
    Launch(const cl::Program& program, const char* name, const cl::NDRange& global, const cl::NDRange& local,
           const Arguments&... arguments)
        : kernel_(clgauge::opencl::kernel(program, name)), global_(global), local_(local) {
        cl_uint index = 0;
        (set(index++, arguments), ...);
        if (local.dimensions() != 0) {
            clgauge::opencl::require_fit(kernel_, local);
        }
    }

    void enqueue() const {
        require_success(queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, global_, local_), "launch a kernel");
    }

private:
    template <typename Argument>
    void set(cl_uint index, const Argument& argument) {
        if constexpr (std::is_same_v<Argument, cl::Buffer>) {
            buffers_.push_back(argument);
        }
        require_success(kernel_.setArg(index, argument), "set a kernel's argument");
    }

    cl::CommandQueue queue_ = clgauge::opencl::queue();
    cl::Kernel kernel_;
    cl::NDRange global_;
    cl::NDRange local_;
    std::vector<cl::Buffer> buffers_; // A kernel does not keep its arguments alive.
};
