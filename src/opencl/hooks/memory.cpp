// Hooks the functions that allocate and release memory.
// Failed allocations do not count, nor do objects over memory that exists already: sub-buffers, images over buffers,
// buffers over shared memory, and what is imported or comes from OpenGL.
#include "opencl/hooks/allocations.hpp"
#include "opencl/hooks/anchors.hpp"

using namespace clgauge::detail;

const Anchor anchors::memory;

namespace {

void name_operand(TimedCall& call, cl_mem object) {
    if (object != nullptr && call.is_on_timeline()) {
        call.works_on(object, info<std::size_t>(real_cl.clGetMemObjectInfo, object, CL_MEM_SIZE));
    }
}

/// `flags` are also among the `arguments`.
template <typename Entry, typename... Arguments>
cl_mem timed_creation(cl_mem_flags flags, Entry entry, Arguments... arguments) {
    TimedCall call{Entry::name, Phase::other_calls};
    call_notes.marks |= (flags & CL_MEM_USE_HOST_PTR) != 0    ? call_mark::shares_host_memory
                        : (flags & CL_MEM_COPY_HOST_PTR) != 0 ? call_mark::copies_host_memory
                                                              : std::uint8_t{0};
    cl_mem object = entry(arguments...);
    name_operand(call, object);
    return object;
}

cl_mem viewed(cl_mem view, cl_mem parent) {
    if (MemoryTracker* const memory = view != nullptr ? tracker() : nullptr) {
        memory->viewed(view, parent);
    }
    return view;
}

cl_mem allocated_image(cl_mem image, const cl_image_desc* description = nullptr) {
    if (image != nullptr && description != nullptr && description->buffer != nullptr) {
        return viewed(image, description->buffer);
    }
    if (MemoryTracker* const memory = image != nullptr ? tracker() : nullptr) {
        memory->allocated(image, info<std::size_t>(real_cl.clGetMemObjectInfo, image, CL_MEM_SIZE));
    }
    return image;
}

} // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* data, cl_int* error) {
    return allocated_buffer(timed_creation(flags, real_cl.clCreateBuffer, context, flags, size, data, error), flags,
                            size, data);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                    size_t size, void* data, cl_int* error) {
    return allocated_buffer(
        timed_creation(flags, real_cl.clCreateBufferWithProperties, context, properties, flags, size, data, error),
        flags, size, data);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void* range,
                         cl_int* error) {
    return viewed(timed_creation(flags, real_cl.clCreateSubBuffer, buffer, flags, type, range, error), buffer);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* description, void* data, cl_int* error) {
    return allocated_image(
        timed_creation(flags, real_cl.clCreateImage, context, flags, format, description, data, error), description);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                                   const cl_image_format* format, const cl_image_desc* description, void* data,
                                   cl_int* error) {
    return allocated_image(timed_creation(flags, real_cl.clCreateImageWithProperties, context, properties, flags,
                                          format, description, data, error),
                           description);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t row, void* data, cl_int* error) {
    return allocated_image(
        timed_creation(flags, real_cl.clCreateImage2D, context, flags, format, width, height, row, data, error));
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format, size_t width,
                       size_t height, size_t depth, size_t row, size_t slice, void* data, cl_int* error) {
    return allocated_image(timed_creation(flags, real_cl.clCreateImage3D, context, flags, format, width, height, depth,
                                          row, slice, data, error));
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties* properties, cl_int* error) {
    return allocated(
        timed_creation(flags, real_cl.clCreatePipe, context, flags, packet_size, packets, properties, error),
        std::size_t{packet_size} * packets);
}

cl_int clRetainMemObject(cl_mem object) {
    const cl_int status = real_cl.clRetainMemObject(object);
    if (MemoryTracker* const memory = status == CL_SUCCESS ? tracker() : nullptr) {
        memory->retained(object);
    }
    return status;
}

cl_int clReleaseMemObject(cl_mem object) {
    if (MemoryTracker* const memory = tracker()) {
        memory->releasing(object);
    }
    Recorder& recorder = Recorder::instance();
    if (object != nullptr && recorder.wants(wants::calls) && recorder.host.is_mapped(object) &&
        info<cl_uint>(real_cl.clGetMemObjectInfo, object, CL_MEM_REFERENCE_COUNT) == 1U) {
        recorder.host.freed(object);
    }
    TimedCall call{Function::clReleaseMemObject, Phase::other_calls};
    name_operand(call, object);
    return real_cl.clReleaseMemObject(object);
}

// Only the pool of `clgauge advise` needs to hear of this.
cl_int clSetMemObjectDestructorCallback(cl_mem object, void(CL_CALLBACK* callback)(cl_mem, void*), void* data) {
    return real_cl.clSetMemObjectDestructorCallback(object, callback, data);
}

void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    TimedCall call{Function::clSVMAlloc, Phase::other_calls};
    void* const data = real_cl.clSVMAlloc(context, flags, size, alignment);
    call.works_on(data, size);
    return allocated(data, size);
}

void clSVMFree(cl_context context, void* data) {
    releasing_svm(data);
    TimedCall call{Function::clSVMFree, Phase::other_calls};
    call.works_on(data, {});
    real_cl.clSVMFree(context, data);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** pointers, FreeCallback callback, void* data,
                        cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return enqueue_svm_free(real_cl.clEnqueueSVMFree, queue, count, pointers, callback, data, waits, wait_list, event);
}
