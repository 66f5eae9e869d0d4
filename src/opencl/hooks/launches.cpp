// Hooks the functions that launch kernels.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/enqueue.hpp"

using namespace clgauge::detail;

const Anchor anchors::launches;

// The name of the namespace marks these frames as ours in a stack.
namespace clgauge::detail {
namespace {

Command launch_of(cl_kernel kernel, cl_uint dimensions, const size_t* global, const size_t* local) {
    static constexpr std::array<size_t, 3> empty{}; // Since OpenCL 2.1, a null range means an empty one.
    return {CommandKind::kernel, kernel, dimensions <= 3 ? dimensions : 0, global != nullptr ? global : empty.data(),
            local};
}

[[gnu::noinline]] cl_int launch_in_full(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                        const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                                        const cl_event* wait_list, cl_event* event, std::uint64_t caller) {
    const auto call = [&](cl_event* out) {
        return real_cl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, out);
    };
    Command launch = launch_of(kernel, dimensions, global, local);
    launch.caller = caller;
    return enqueue_innermost({Function::clEnqueueNDRangeKernel, queue, event}, launch, call, no_bytes);
}

[[gnu::noinline, gnu::cold]] cl_int rejected(cl_int status, cl_kernel kernel) {
    Recorder::instance().rejected(Function::clEnqueueNDRangeKernel, status, kernel);
    return status;
}

[[gnu::noinline]] void record_new(Lane& lane, cl_kernel kernel, cl_uint dimensions, const size_t* global,
                                  const size_t* local, cl_event event, bool is_programs_event, std::uint64_t not_before,
                                  std::uint64_t caller) {
    Recorder& recorder = Recorder::instance();
    Command launch = launch_of(kernel, dimensions, global, local);
    launch.region = recorder.regions.current();
    launch.caller = caller;
    Enqueued enqueued;
    enqueued.event = event;
    enqueued.is_programs_event = is_programs_event;
    enqueued.not_before = not_before;
    lane.record(launch, enqueued, recorder.wanted());
}

} // namespace
} // namespace clgauge::detail

// The two common cases, no recording and a routine launch, are written out here to keep their cost low.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint waits, const cl_event* wait_list,
                              cl_event* event) {
    Recorder* const recorder = Recorder::if_created();
    Lane* const lane = recorder != nullptr ? recorder->queues.cached(queue) : nullptr;
    const std::uint32_t wanted = lane != nullptr ? recorder->wanted() : 0;
    if (lane != nullptr && (wanted & (wants::commands | wants::calls | wants::progress)) == 0) {
        const cl_int status =
            real_cl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event);
        if (status != CL_SUCCESS) {
            return rejected(status, kernel);
        }
        lane->mark_busy();
        return CL_SUCCESS;
    }
    if (lane == nullptr || enclosing.queue == queue || Recorder::journals_command(wanted) ||
        !lane->takes_routine_launch(wanted)) {
        return launch_in_full(queue, kernel, dimensions, offset, global, local, waits, wait_list, event,
                              caller_of_hook());
    }
    cl_event own = nullptr;
    const std::uint64_t not_before = lane->last_clock();
    const cl_int status = real_cl.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits,
                                                         wait_list, event != nullptr ? event : &own);
    if (status != CL_SUCCESS) {
        return rejected(status, kernel);
    }
    if (event != nullptr && real_cl.clRetainEvent(*event) == CL_SUCCESS) {
        own = *event;
    }
    lane->mark_busy();
    Command launch = launch_of(kernel, dimensions, global, local);
    launch.region = recorder->regions.current();
    launch.caller = caller_of_hook();
    if (!lane->record_repeat(launch, own, event != nullptr, not_before)) {
        record_new(*lane, kernel, dimensions, global, local, own, event != nullptr, not_before, launch.caller);
    }
    return CL_SUCCESS;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* wait_list,
                     cl_event* event) {
    constexpr std::size_t one = 1; // The standard defines a task as a range of this size.
    const auto call = [&](cl_event* out) { return real_cl.clEnqueueTask(queue, kernel, waits, wait_list, out); };
    return enqueue({Function::clEnqueueTask, queue, event}, {CommandKind::kernel, kernel, 1, &one, &one}, call,
                   no_bytes);
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*), void* arguments, size_t size,
                             cl_uint count, const cl_mem* objects, const void** places, cl_uint waits,
                             const cl_event* wait_list, cl_event* event) {
    const auto call = [&](cl_event* out) {
        return real_cl.clEnqueueNativeKernel(queue, function, arguments, size, count, objects, places, waits, wait_list,
                                             out);
    };
    return enqueue({Function::clEnqueueNativeKernel, queue, event}, {CommandKind::kernel}, call, no_bytes);
}
