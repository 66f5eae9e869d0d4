// A device, a queue and kernels without the boilerplate. Using them is optional: any queue is measured.
#pragma once

#ifndef CL_HPP_TARGET_OPENCL_VERSION
#ifdef CL_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION CL_TARGET_OPENCL_VERSION
#else
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#if CL_HPP_TARGET_OPENCL_VERSION < 120
#define CL_HPP_MINIMUM_OPENCL_VERSION CL_HPP_TARGET_OPENCL_VERSION
#else
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
#endif

#include <CL/opencl.hpp>
#include <clgauge/detail/default_device.hpp>
#include <clgauge/queues.hpp>

namespace clgauge::opencl {

// These are static, since the classes of CL/opencl.hpp change with each file's CL_HPP_* macros. Each throws
// `clgauge::Error`.

/// Returns the device that --device names. By default that is a GPU, if there is one.
static inline cl::Device device() {
    return cl::Device{detail::default_device(), true};
}

/// Returns the same context on every call.
static inline cl::Context context() {
    return cl::Context{detail::default_context(), true};
}

/// Returns the same in-order queue on every call.
static inline cl::CommandQueue queue() {
    return cl::CommandQueue{detail::default_queue(), true};
}

/// Builds `source` for `device()`. The error holds the build log.
static inline cl::Program program(const std::string& source, const std::string& options = {}) {
    return cl::Program{detail::build_program(source, options)};
}

static inline cl::Kernel kernel(const cl::Program& built, const std::string& name) {
    return cl::Kernel{detail::create_kernel(built(), name)};
}

static inline cl::Kernel kernel(const std::string& source, const std::string& name, const std::string& options = {}) {
    return kernel(program(source, options), name);
}

/// Asks the driver whether the kernel, with the local memory that it has been given, can run in such groups on
/// `device()`. If not it throws, and --tune passes over the point without counting it.
static inline void require_fit(const cl::Kernel& kernel, const cl::NDRange& local) {
    detail::require_fit(kernel(), local.dimensions(), local.get());
}

} // namespace clgauge::opencl
