// Creates OpenCL objects through the real functions, so that the hooks do not see them.
#include "device/side_queue.hpp"

#include "opencl/devices.hpp"
#include "opencl/errors.hpp"
#include "opencl/info.hpp"
#include "opencl/recorder.hpp"

#include <clgauge/error.hpp>

namespace clgauge::detail {
namespace {

/// Returns one of the program's queues on the device, retained for the caller, or null.
cl_command_queue retain_program_queue(const DeviceDescription& device) {
    cl_command_queue found = nullptr;
    Recorder::instance().queues.for_each_lane([&](Lane& lane) {
        if (cl_command_queue queue = found == nullptr ? lane.retain_queue() : nullptr) {
            if (*lane.device() == device) {
                found = queue;
            } else {
                real_cl.clReleaseCommandQueue(queue);
            }
        }
    });
    return found;
}

} // namespace

/// Each deleter holds the object that was owned before its own, so they are released in reverse order.
/// `code` is a reference, since the call that makes `handle` sets it while the arguments are evaluated.
template <typename Handle, typename Release>
Handle SideQueue::own(Handle handle, Release release, const cl_int& code, const char* action) {
    check(code, action);
    owned_ = std::shared_ptr<void>{handle, [=, earlier = owned_](void*) { release(handle); }};
    return handle;
}

SideQueue::SideQueue(const DeviceDescription& device) {
    cl_int code = CL_SUCCESS;
    if (cl_command_queue theirs = retain_program_queue(device)) {
        own(theirs, real_cl.clReleaseCommandQueue, code, "keep a queue");
        device_ = info<cl_device_id>(real_cl.clGetCommandQueueInfo, theirs, CL_QUEUE_DEVICE).value_or(nullptr);
        context_ = info<cl_context>(real_cl.clGetCommandQueueInfo, theirs, CL_QUEUE_CONTEXT).value_or(nullptr);
    } else {
        for (cl_device_id listed : all_devices()) {
            device_ = describe_device(listed) == device ? listed : device_;
        }
    }
    if (device_ == nullptr) {
        throw Error{"the device is not among those that clgauge can open"};
    }
    if (info<cl_bool>(real_cl.clGetDeviceInfo, device_, CL_DEVICE_COMPILER_AVAILABLE) != CL_TRUE) {
        throw Error{"cannot build a kernel: the device has no compiler"};
    }
    if (context_ == nullptr) {
        context_ = own(real_cl.clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &code), real_cl.clReleaseContext,
                       code, "create a context");
    }
    const auto offered =
        info<cl_command_queue_properties>(real_cl.clGetDeviceInfo, device_, CL_DEVICE_QUEUE_PROPERTIES);
    queue_ = add_queue(offered.value_or(0) & CL_QUEUE_PROFILING_ENABLE);
}

void SideQueue::build(const char* source, const char* kernel) {
    cl_int code = CL_SUCCESS;
    program_ = own(real_cl.clCreateProgramWithSource(context_, 1, &source, nullptr, &code), real_cl.clReleaseProgram,
                   code, "create a program");
    check(real_cl.clBuildProgram(program_, 1, &device_, "", nullptr, nullptr), "build a program");
    kernel_ = add_kernel(kernel);
}

cl_kernel SideQueue::add_kernel(const char* name) {
    cl_int code = CL_SUCCESS;
    return own(real_cl.clCreateKernel(program_, name, &code), real_cl.clReleaseKernel, code, "create a kernel");
}

cl_command_queue SideQueue::add_queue(cl_command_queue_properties flags) {
    cl_int code = CL_SUCCESS;
    return own(real_cl.clCreateCommandQueue(context_, device_, flags, &code), real_cl.clReleaseCommandQueue, code,
               "create a queue");
}

SideQueue::Buffer SideQueue::new_buffer(std::size_t bytes, cl_mem_flags flags) const {
    cl_int code = CL_SUCCESS;
    cl_mem buffer = real_cl.clCreateBuffer(context_, flags, bytes, nullptr, &code);
    check(code, "create a buffer");
    return {buffer, [](cl_mem made) { real_cl.clReleaseMemObject(made); }};
}

void SideQueue::set_buffer_argument(std::size_t bytes) {
    argument_ = new_buffer(bytes);
    set_buffer_argument(kernel_, argument_.get());
}

void SideQueue::set_buffer_argument(cl_kernel kernel, cl_mem buffer) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
    check(real_cl.clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "set an argument");
}

void SideQueue::set_uint_argument(cl_uint index, cl_uint number) {
    check(real_cl.clSetKernelArg(kernel_, index, sizeof number, &number), "set an argument");
}

SideQueue::Stamps SideQueue::launch(cl_kernel kernel, std::size_t work_items, std::size_t group_size) {
    cl_event event = nullptr;
    check(real_cl.clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &work_items,
                                         group_size != 0 ? &group_size : nullptr, 0, nullptr, &event),
          "launch a kernel");
    const cl_int status = real_cl.clFinish(queue_);
    const auto stamp = [&](cl_profiling_info name) {
        return info<cl_ulong>(real_cl.clGetEventProfilingInfo, event, name).value_or(0);
    };
    const Stamps stamps{stamp(CL_PROFILING_COMMAND_START), stamp(CL_PROFILING_COMMAND_END)};
    real_cl.clReleaseEvent(event);
    check(status, "run a kernel");
    return stamps;
}

} // namespace clgauge::detail
