// The table through which a loader calls the test driver. Slots that it does not fill stay null.
#include "objects.hpp"

#include <string_view>
#include <tuple>

namespace {

test_driver::FailsCall fails_call = nullptr;

template <typename Result, typename... Arguments>
Result call_or_fail(std::string_view name, Result (*function)(Arguments...), Arguments... arguments) {
    if (!fails_call(name.data())) {
        return function(arguments...);
    }
    if constexpr (std::is_pointer_v<Result>) {
        cl_int* const error = std::get<sizeof...(Arguments) - 1>(std::tuple{arguments...});
        return test_driver::created<Result>(nullptr, error, CL_OUT_OF_HOST_MEMORY);
    } else {
        if (name.rfind("clRelease", 0) == 0) { // or nobody could help leaking
            function(arguments...);
        }
        return CL_OUT_OF_HOST_MEMORY;
    }
}

#define FILL(name) \
    table.name = name; \
    if (may_fail) { \
        table.name = [](auto... arguments) { return call_or_fail(#name, name, arguments...); }; \
    }

constexpr cl_icd_dispatch filled_table([[maybe_unused]] bool may_fail) {
    cl_icd_dispatch table{};
#ifndef TEST_DRIVER_WITHOUT_LOADER
    table.clGetPlatformIDs = clGetPlatformIDs;
    table.clGetPlatformInfo = clGetPlatformInfo;
    table.clGetExtensionFunctionAddress = clGetExtensionFunctionAddress;
    table.clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform;
    FILL(clGetDeviceIDs);
    FILL(clGetDeviceInfo);
    FILL(clRetainDevice);
    FILL(clReleaseDevice);
    FILL(clCreateContext);
    FILL(clGetContextInfo);
    FILL(clRetainContext);
    FILL(clReleaseContext);
    FILL(clCreateProgramWithSource);
    FILL(clCreateProgramWithBinary);
    FILL(clBuildProgram);
    FILL(clGetProgramInfo);
    FILL(clRetainProgram);
    FILL(clReleaseProgram);
    FILL(clCreateKernel);
    FILL(clGetKernelInfo);
    FILL(clGetKernelWorkGroupInfo);
    FILL(clSetKernelArg);
    FILL(clRetainKernel);
    FILL(clReleaseKernel);
    FILL(clCreateCommandQueue);
    FILL(clRetainCommandQueue);
    FILL(clReleaseCommandQueue);
    FILL(clGetCommandQueueInfo);
    FILL(clFlush);
    FILL(clFinish);
    FILL(clEnqueueNDRangeKernel);
    FILL(clEnqueueTask);
    FILL(clEnqueueMarker);
    FILL(clEnqueueMarkerWithWaitList);
    FILL(clWaitForEvents);
    FILL(clGetEventInfo);
    FILL(clGetEventProfilingInfo);
    FILL(clCreateUserEvent);
    FILL(clSetUserEventStatus);
    FILL(clRetainEvent);
    FILL(clReleaseEvent);
    FILL(clCreateBuffer);
    FILL(clGetMemObjectInfo);
    FILL(clRetainMemObject);
    FILL(clReleaseMemObject);
    FILL(clEnqueueWriteBuffer);
    FILL(clEnqueueReadBuffer);
    FILL(clEnqueueMapBuffer);
    FILL(clEnqueueUnmapMemObject);
    FILL(clEnqueueMigrateMemObjects);
#ifndef TEST_DRIVER_XRT
    FILL(clGetDeviceAndHostTimer);
    FILL(clSetCommandQueueProperty);
    table.clCreatePipe = [](cl_context context, cl_mem_flags flags, cl_uint size, cl_uint packets,
                            const cl_pipe_properties*, cl_int* error) {
        return clCreateBuffer(context, flags, size_t{size} * packets, nullptr, error);
    };
    table.clEnqueueAcquireGLObjects = test_driver::share_objects;
    table.clEnqueueReleaseGLObjects = test_driver::share_objects;
    table.clEnqueueAcquireEGLObjectsKHR = test_driver::share_objects;
    table.clEnqueueReleaseEGLObjectsKHR = test_driver::share_objects;
    FILL(clCreateCommandQueueWithProperties);
#endif
#endif
    return table;
}

} // namespace

cl_icd_dispatch test_driver::dispatch = filled_table(false);

// Another table, so that the benchmarks do not pay for a check in each call.
void test_driver::set_faults(FailsCall fails) {
    fails_call = fails;
    dispatch = filled_table(fails != nullptr);
}
