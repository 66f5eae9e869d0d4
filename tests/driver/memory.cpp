// The test driver's buffers, and the transfers that known answers need. PoCL tests the other forms.
#include "objects.hpp"

using namespace test_driver;

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t size, void*, cl_int* error) {
    if (size == 0 || size > size_t{1} << 30U) {
        return created<cl_mem>(nullptr, error, CL_INVALID_BUFFER_SIZE);
    }
    auto* const buffer = new _cl_mem;
    buffer->bytes.resize(size);
    return created(buffer, error);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    return name == CL_MEM_SIZE              ? answer(buffer->bytes.size())
           : name == CL_MEM_REFERENCE_COUNT ? answer(buffer->references.load())
                                            : CL_INVALID_VALUE;
}

cl_int clRetainMemObject(cl_mem buffer) {
    return retained(buffer) != nullptr ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clReleaseMemObject(cl_mem buffer) {
    return release(buffer);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem, cl_bool blocking, size_t, size_t size, const void*,
                            cl_uint count, const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event}, blocking);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem, cl_bool blocking, size_t, size_t size, void*, cl_uint count,
                           const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event}, blocking);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags, size_t offset,
                         size_t size, cl_uint count, const cl_event* list, cl_event* event, cl_int* error) {
    if (offset + size > buffer->bytes.size()) {
        return created<void*>(nullptr, error, CL_INVALID_VALUE);
    }
    return created(buffer->bytes.data() + offset, error,
                   submit(queue, Behaviour::plain, size, {count, list, event}, blocking));
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem, void*, cl_uint count, const cl_event* list,
                               cl_event* event) {
    return submit(queue, Behaviour::plain, unmap_ns, {count, list, event});
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint, const cl_mem* buffers, cl_mem_migration_flags,
                                  cl_uint count, const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, buffers[0]->bytes.size(), {count, list, event});
}
