// Hooks for launching kernels.
#include "opencl/hooks/enqueue.hpp"

using namespace clgauge::detail;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
    const cl_uint readable = global != nullptr && dimensions <= 3 ? dimensions : 0;
    const auto call = [&](cl_event* out) {
        return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, out);
    };
    return enqueue_innermost({Function::clEnqueueNDRangeKernel, queue, event},
                             {CommandKind::kernel, kernel, readable, global, local}, call, no_bytes);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* wait_list,
                     cl_event* event) {
    constexpr std::size_t one = 1; // the standard defines a task as a range of this size
    const auto call = [&](cl_event* out) { return real.clEnqueueTask(queue, kernel, waits, wait_list, out); };
    return enqueue({Function::clEnqueueTask, queue, event}, {CommandKind::kernel, kernel, 1, &one, &one}, call,
                   no_bytes);
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*), void* arguments, size_t size,
                             cl_uint count, const cl_mem* objects, const void** places, cl_uint waits,
                             const cl_event* wait_list, cl_event* event) {
    const auto call = [&](cl_event* out) {
        return real.clEnqueueNativeKernel(queue, function, arguments, size, count, objects, places, waits, wait_list,
                                          out);
    };
    return enqueue({Function::clEnqueueNativeKernel, queue, event}, {CommandKind::kernel}, call, no_bytes);
}
