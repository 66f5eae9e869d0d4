// The table through which a loader calls the test driver. Slots that it does not fill stay null.
#include "objects.hpp"

namespace {

constexpr cl_icd_dispatch filled_table() {
    cl_icd_dispatch table{};
#ifndef TEST_DRIVER_WITHOUT_LOADER
    table.clGetPlatformIDs = clGetPlatformIDs;
    table.clGetPlatformInfo = clGetPlatformInfo;
    table.clGetExtensionFunctionAddress = clGetExtensionFunctionAddress;
    table.clGetExtensionFunctionAddressForPlatform = clGetExtensionFunctionAddressForPlatform;
    table.clGetDeviceIDs = clGetDeviceIDs;
    table.clGetDeviceInfo = clGetDeviceInfo;
    table.clRetainDevice = clRetainDevice;
    table.clReleaseDevice = clReleaseDevice;
    table.clCreateContext = clCreateContext;
    table.clGetContextInfo = clGetContextInfo;
    table.clRetainContext = clRetainContext;
    table.clReleaseContext = clReleaseContext;
    table.clCreateProgramWithSource = clCreateProgramWithSource;
    table.clCreateProgramWithBinary = clCreateProgramWithBinary;
    table.clBuildProgram = clBuildProgram;
    table.clGetProgramInfo = clGetProgramInfo;
    table.clReleaseProgram = clReleaseProgram;
    table.clCreateKernel = clCreateKernel;
    table.clGetKernelInfo = clGetKernelInfo;
    table.clSetKernelArg = clSetKernelArg;
    table.clRetainKernel = clRetainKernel;
    table.clReleaseKernel = clReleaseKernel;
    table.clCreateCommandQueue = clCreateCommandQueue;
    table.clRetainCommandQueue = clRetainCommandQueue;
    table.clReleaseCommandQueue = clReleaseCommandQueue;
    table.clGetCommandQueueInfo = clGetCommandQueueInfo;
    table.clFlush = clFlush;
    table.clFinish = clFinish;
    table.clEnqueueNDRangeKernel = clEnqueueNDRangeKernel;
    table.clEnqueueTask = clEnqueueTask;
    table.clEnqueueMarkerWithWaitList = clEnqueueMarkerWithWaitList;
    table.clWaitForEvents = clWaitForEvents;
    table.clGetEventInfo = clGetEventInfo;
    table.clGetEventProfilingInfo = clGetEventProfilingInfo;
    table.clCreateUserEvent = clCreateUserEvent;
    table.clSetUserEventStatus = clSetUserEventStatus;
    table.clRetainEvent = clRetainEvent;
    table.clReleaseEvent = clReleaseEvent;
    table.clCreateBuffer = clCreateBuffer;
    table.clGetMemObjectInfo = clGetMemObjectInfo;
    table.clRetainMemObject = clRetainMemObject;
    table.clReleaseMemObject = clReleaseMemObject;
    table.clEnqueueWriteBuffer = clEnqueueWriteBuffer;
    table.clEnqueueReadBuffer = clEnqueueReadBuffer;
    table.clEnqueueMapBuffer = clEnqueueMapBuffer;
    table.clEnqueueUnmapMemObject = clEnqueueUnmapMemObject;
    table.clEnqueueMigrateMemObjects = clEnqueueMigrateMemObjects;
#ifndef TEST_DRIVER_XRT
    table.clGetDeviceAndHostTimer = clGetDeviceAndHostTimer;
    table.clCreateCommandQueueWithProperties = clCreateCommandQueueWithProperties;
#endif
#endif
    return table;
}

} // namespace

const cl_icd_dispatch test_driver::dispatch = filled_table();
