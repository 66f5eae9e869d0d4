// Lists the OpenCL functions that clgauge intercepts, and those that it only calls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

// clang-format off
#define CLGAUGE_HOOKED_FUNCTIONS(X) \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) \
    X(clReleaseContext) X(clGetExtensionFunctionAddress) X(clGetExtensionFunctionAddressForPlatform) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) X(clReleaseCommandQueue) \
    X(clGetCommandQueueInfo) X(clSetCommandQueueProperty) X(clFlush) X(clFinish) \
    X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clCreateUserEvent) X(clSetUserEventStatus) \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
    X(clCreateProgramWithBuiltInKernels) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo) \
    X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) \
    X(clGetKernelInfo) X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
    X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clRetainMemObject) X(clReleaseMemObject) \
    X(clSetMemObjectDestructorCallback) X(clCreatePipe) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree) \
    X(clSetKernelArg) X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) \
    X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) X(clEnqueueReadImage) \
    X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect) X(clEnqueueWriteImage) \
    X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) X(clEnqueueCopyImage) X(clEnqueueCopyImageToBuffer) \
    X(clEnqueueCopyBufferToImage) X(clEnqueueSVMMemcpy) X(clEnqueueFillBuffer) X(clEnqueueFillImage) \
    X(clEnqueueSVMMemFill) X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueSVMMap) X(clEnqueueUnmapMemObject) \
    X(clEnqueueSVMUnmap) X(clEnqueueMigrateMemObjects) X(clEnqueueSVMMigrateMem) \
    X(clEnqueueAcquireGLObjects) X(clEnqueueReleaseGLObjects) \
    X(clEnqueueAcquireEGLObjectsKHR) X(clEnqueueReleaseEGLObjectsKHR)

#define CLGAUGE_CALLED_FUNCTIONS(X) \
    X(clGetPlatformInfo) X(clGetDeviceInfo) X(clGetMemObjectInfo) X(clGetImageInfo) X(clRetainProgram) \
    X(clRetainEvent) X(clReleaseEvent) X(clEnqueueMarker) X(clEnqueueMarkerWithWaitList) \
    X(clReleaseKernel) X(clGetKernelWorkGroupInfo)

// A program gets these by address, so they have no symbols.
#define CLGAUGE_EXTENSION_FUNCTIONS(X) \
    X(clEnqueueCommandBufferKHR) X(clEnqueueMigrateMemObjectEXT) \
    X(clEnqueueMemcpyINTEL) X(clEnqueueMemFillINTEL) X(clEnqueueMemsetINTEL) X(clEnqueueMigrateMemINTEL) \
    X(clEnqueueSVMMemcpyARM) X(clEnqueueSVMMemFillARM) X(clEnqueueSVMMapARM) X(clEnqueueSVMUnmapARM) \
    X(clHostMemAllocINTEL) X(clDeviceMemAllocINTEL) X(clSharedMemAllocINTEL) X(clMemFreeINTEL) \
    X(clMemBlockingFreeINTEL) X(clCreateBufferWithPropertiesINTEL) X(clSVMAllocARM) X(clSVMFreeARM) \
    X(clEnqueueSVMFreeARM)
// clang-format on

#define CLGAUGE_FUNCTIONS(X) CLGAUGE_HOOKED_FUNCTIONS(X) CLGAUGE_CALLED_FUNCTIONS(X)

namespace clgauge::detail {

#define CLGAUGE_ENUMERATOR(name) name,
enum class Function : std::uint8_t {
    CLGAUGE_FUNCTIONS(CLGAUGE_ENUMERATOR) CLGAUGE_EXTENSION_FUNCTIONS(CLGAUGE_ENUMERATOR)
};
#undef CLGAUGE_ENUMERATOR

#define CLGAUGE_NAME(name) #name,
inline constexpr std::array function_names{CLGAUGE_FUNCTIONS(CLGAUGE_NAME) CLGAUGE_EXTENSION_FUNCTIONS(CLGAUGE_NAME)};
#undef CLGAUGE_NAME

constexpr std::size_t function_count = function_names.size();

/// Returns whether the function makes or releases a buffer, an image, a pipe or shared memory.
constexpr bool is_about_memory(Function function) {
    using F = Function;
    // clang-format off
    for (const F each : {
             F::clCreateBuffer, F::clCreateBufferWithProperties, F::clCreateSubBuffer, F::clCreateImage,
             F::clCreateImageWithProperties, F::clCreateImage2D, F::clCreateImage3D, F::clCreatePipe,
             F::clReleaseMemObject, F::clSVMAlloc, F::clSVMFree, F::clEnqueueSVMFree, F::clHostMemAllocINTEL,
             F::clDeviceMemAllocINTEL, F::clSharedMemAllocINTEL, F::clMemFreeINTEL, F::clMemBlockingFreeINTEL,
             F::clCreateBufferWithPropertiesINTEL, F::clSVMAllocARM, F::clSVMFreeARM, F::clEnqueueSVMFreeARM}) {
        // clang-format on
        if (function == each) {
            return true;
        }
    }
    return false;
}

template <typename Enum>
constexpr std::size_t index_of(Enum value) {
    return static_cast<std::size_t>(value);
}

} // namespace clgauge::detail
