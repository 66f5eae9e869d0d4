// Hooks the functions for platforms, contexts and the addresses of extensions.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/platform_call.hpp"

using namespace clgauge::detail;

const Anchor anchors::platforms;

using ContextCallback = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    return call_as(__builtin_return_address(0), real_cl.clGetPlatformIDs, room, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
    return call_as(__builtin_return_address(0), real_cl.clGetDeviceIDs, platform, type, room, devices, count);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* devices,
                           ContextCallback callback, void* data, cl_int* error) {
    return call_as(__builtin_return_address(0), real_cl.clCreateContext, properties, count, devices, callback, data,
                   error);
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   ContextCallback callback, void* data, cl_int* error) {
    return call_as(__builtin_return_address(0), real_cl.clCreateContextFromType, properties, type, callback, data,
                   error);
}

// Only the pool and the cache of `clgauge advise` need to hear of this.
cl_int clRetainContext(cl_context context) {
    return real_cl.clRetainContext(context);
}

cl_int clReleaseContext(cl_context context) {
    Recorder::instance().queues.collect_released(); // The events that we hold would keep the context alive.
    return timed(real_cl.clReleaseContext, context);
}

void* clGetExtensionFunctionAddress(const char* name) {
    return call_as(__builtin_return_address(0), real_cl.clGetExtensionFunctionAddress, name);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
    return call_as(__builtin_return_address(0), real_cl.clGetExtensionFunctionAddressForPlatform, platform, name);
}
