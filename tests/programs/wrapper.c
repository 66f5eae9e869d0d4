// A library that defines OpenCL functions and passes them on, as those of Arm Compute Library and MNN do. It prints how
// many launches went through it. Macros choose its habits:
//   CACHES, AT_ONCE   It keeps each pointer, or gets them all before its first call.
//   DEVICE_INFO, ALL  It also defines clGetDeviceInfo, or every function that clgauge needs.
//   LAUNCH_ONLY       It defines nothing but the launch.
//   LOOK_UP=name      Another function stands for dlsym.
//   HANDLE=RTLD_NEXT  It searches there, and not in the library that WRAPPED_LIBRARY names or in libOpenCL.
#define _GNU_SOURCE
#include "plain_opencl.h"

#include <dlfcn.h>

// clang-format off
#define BASIC_FUNCTIONS(X) \
    X(cl_int, clGetPlatformIDs, (cl_uint a, cl_platform_id* b, cl_uint* c), (a, b, c)) \
    X(cl_int, clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id* d, cl_uint* e), (a, b, c, d, e)) \
    X(cl_context, clCreateContext, (const cl_context_properties* a, cl_uint b, const cl_device_id* c, \
      void (*d)(const char*, const void*, size_t, void*), void* e, cl_int* f), (a, b, c, d, e, f)) \
    X(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_command_queue_properties c, cl_int* d), (a, b, c, d)) \
    X(cl_program, clCreateProgramWithBinary, (cl_context a, cl_uint b, const cl_device_id* c, const size_t* d, \
      const unsigned char** e, cl_int* f, cl_int* g), (a, b, c, d, e, f, g)) \
    X(cl_kernel, clCreateKernel, (cl_program a, const char* b, cl_int* c), (a, b, c)) \
    X(cl_int, clReleaseProgram, (cl_program a), (a)) \
    X(cl_int, clFinish, (cl_command_queue a), (a))
#define QUERY(X, name, Subject) X(cl_int, name, (Subject a, cl_uint b, size_t c, void* d, size_t* e), (a, b, c, d, e))
#define FURTHER_FUNCTIONS(X) \
    QUERY(X, clGetPlatformInfo, cl_platform_id) QUERY(X, clGetCommandQueueInfo, cl_command_queue) \
    QUERY(X, clGetKernelInfo, cl_kernel) QUERY(X, clGetEventInfo, cl_event) QUERY(X, clGetEventProfilingInfo, cl_event) \
    X(cl_int, clRetainEvent, (cl_event a), (a)) X(cl_int, clReleaseEvent, (cl_event a), (a)) \
    X(cl_int, clFlush, (cl_command_queue a), (a))
#define LAUNCH(X) \
    X(cl_int, clEnqueueNDRangeKernel, (cl_command_queue a, cl_kernel b, cl_uint c, const size_t* d, const size_t* e, \
      const size_t* f, cl_uint g, const cl_event* h, cl_event* i), ((++launches, a), b, c, d, e, f, g, h, i))
// clang-format on

#if defined(LAUNCH_ONLY)
#define FUNCTIONS(X) LAUNCH(X)
#elif defined(ALL)
#define FUNCTIONS(X) BASIC_FUNCTIONS(X) LAUNCH(X) QUERY(X, clGetDeviceInfo, cl_device_id) FURTHER_FUNCTIONS(X)
#elif defined(DEVICE_INFO)
#define FUNCTIONS(X) BASIC_FUNCTIONS(X) LAUNCH(X) QUERY(X, clGetDeviceInfo, cl_device_id)
#else
#define FUNCTIONS(X) BASIC_FUNCTIONS(X) LAUNCH(X)
#endif

#ifndef HANDLE
#define HANDLE dlopen(getenv("WRAPPED_LIBRARY") != NULL ? getenv("WRAPPED_LIBRARY") : "libOpenCL.so.1", RTLD_LAZY)
#endif
#ifdef LOOK_UP
void* LOOK_UP(void* handle, const char* name);
#else
#define LOOK_UP dlsym
#endif

// NOLINTNEXTLINE(bugprone-macro-parentheses): its arguments are parts of a declaration
#define POINTER(Result, name, parameters, arguments) static Result(*real_##name) parameters;
#define LOAD(Result, name, parameters, arguments) *(void**)&real_##name = LOOK_UP(HANDLE, #name);
#if defined(AT_ONCE)
#define BEFORE_CALL(name)
#elif defined(CACHES)
#define BEFORE_CALL(name) \
    if (real_##name == NULL) { \
        LOAD(, name, , ) \
    }
#else
#define BEFORE_CALL(name) LOAD(, name, , )
#endif
#define DEFINE(Result, name, parameters, arguments) \
    Result name parameters { \
        BEFORE_CALL(name) \
        return real_##name arguments; \
    }

static int launches;
FUNCTIONS(POINTER)
FUNCTIONS(DEFINE)

#ifdef AT_ONCE
__attribute__((constructor)) static void load_all(void) {
    FUNCTIONS(LOAD)
}
#endif

__attribute__((destructor)) static void report(void) {
    if (launches != 0) {
        printf("wrapped %d\n", launches);
    }
}
