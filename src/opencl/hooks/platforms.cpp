// Hooks for platforms, contexts and the addresses of extensions.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/extensions.hpp"
#include "opencl/hooks/timed_call.hpp"
#include "os/strings.hpp"

using namespace clgauge::detail;

const Anchor anchors::platforms;

using ContextCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

namespace {

using CommandBuffer = _cl_command_buffer_khr;
using EnqueueCommandBuffer = cl_int (*)(cl_uint, cl_command_queue*, CommandBuffer*, cl_uint, const cl_event*,
                                        cl_event*);

cl_int enqueue_command_buffer(EnqueueCommandBuffer enqueue, cl_uint count, cl_command_queue* queues,
                              CommandBuffer* buffer, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const cl_int status = enqueue(count, queues, buffer, waits, wait_list, event);
    if (status == CL_SUCCESS) {
        Recorder& recorder = Recorder::instance();
        recorder.command_buffer_enqueued();
        // It need not name its queue.
        recorder.queues.for_each_lane([](Lane& lane) { lane.mark_busy(); });
    }
    return status;
}

/// Each platform has a function of its own, so each needs a wrapper of its own. Null once they have run out.
template <auto Hook, typename Result, typename... Arguments>
Address wrapper_of(Result (*function)(Arguments...)) {
    using Pointer = decltype(function);
    static std::array<std::atomic<Pointer>, 4> wrapped{};
    const std::array<Pointer, 4> wrappers{[](Arguments... all) { return Hook(wrapped[0].load(), all...); },
                                          [](Arguments... all) { return Hook(wrapped[1].load(), all...); },
                                          [](Arguments... all) { return Hook(wrapped[2].load(), all...); },
                                          [](Arguments... all) { return Hook(wrapped[3].load(), all...); }};
    for (std::size_t i = 0; i < wrappers.size(); ++i) {
        if (Pointer taken = nullptr; wrapped[i].compare_exchange_strong(taken, function) || taken == function) {
            return reinterpret_cast<Address>(wrappers[i]);
        }
    }
    return nullptr;
}

} // namespace

Address clgauge::detail::redirect_extension(const char* name, Address address) {
    const std::string_view wanted = address != nullptr ? name : "";
    Address wrapper = nullptr;
    if (wanted == "clEnqueueCommandBufferKHR") {
        wrapper = wrapper_of<enqueue_command_buffer>(reinterpret_cast<EnqueueCommandBuffer>(address));
    } else if (wanted == "clCreateCommandQueueWithPropertiesKHR") {
        wrapper = wrapper_of<create_queue_with_properties>(reinterpret_cast<CreateQueue>(address));
    }
    if (wrapper == nullptr && starts_with(wanted, "clEnqueue")) {
        Recorder::instance().note_blind_spot(ledger::blind_spot::extension_commands);
    }
    return wrapper != nullptr ? wrapper : address;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    return timed(real.clGetPlatformIDs, room, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
    return timed(real.clGetDeviceIDs, platform, type, room, devices, count);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           ContextCallback callback, void* data, cl_int* error) {
    return timed(real.clCreateContext, properties, count, devices, callback, data, error);
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   ContextCallback callback, void* data, cl_int* error) {
    return timed(real.clCreateContextFromType, properties, type, callback, data, error);
}

cl_int clReleaseContext(cl_context context) {
    Recorder::instance().queues.sweep(); // the events that we hold would keep it alive
    return timed(real.clReleaseContext, context);
}

void* clGetExtensionFunctionAddress(const char* name) {
    return redirect_extension(name, real.clGetExtensionFunctionAddress(name));
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
    return redirect_extension(name, real.clGetExtensionFunctionAddressForPlatform(platform, name));
}
