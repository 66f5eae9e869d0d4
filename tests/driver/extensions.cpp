// The test driver's extensions: Intel's and Arm's shared memory, command buffers, and one that nobody else knows.
#include "objects.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

using namespace test_driver;

struct _cl_command_buffer_khr {
    cl_command_queue queue;
};

namespace {

cl_int copy_memory(cl_command_queue queue, cl_bool blocking, void*, const void*, size_t size, cl_uint count,
                   const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event}, blocking);
}

cl_int fill_memory(cl_command_queue queue, void*, const void*, size_t, size_t size, cl_uint count, const cl_event* list,
                   cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event});
}

cl_int set_memory(cl_command_queue queue, void*, cl_int, size_t size, cl_uint count, const cl_event* list,
                  cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event});
}

cl_int migrate_memory(cl_command_queue queue, const void*, size_t size, cl_mem_migration_flags, cl_uint count,
                      const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event});
}

cl_int map_memory(cl_command_queue queue, cl_bool blocking, cl_map_flags, void*, size_t size, cl_uint count,
                  const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, size, {count, list, event}, blocking);
}

cl_int unmap_memory(cl_command_queue queue, void*, cl_uint count, const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, unmap_ns, {count, list, event});
}

void* allocate_on_host(cl_context, const cl_ulong*, size_t size, cl_uint, cl_int* error) {
    return created(std::malloc(size), error);
}

void* allocate_for_device(cl_context, cl_device_id, const cl_ulong*, size_t size, cl_uint, cl_int* error) {
    return created(std::malloc(size), error);
}

void* allocate_svm(cl_context, cl_svm_mem_flags, size_t size, cl_uint) {
    return std::malloc(size);
}

void free_svm(cl_context, void* data) {
    std::free(data);
}

cl_int free_usm(cl_context, void* data) {
    std::free(data);
    return CL_SUCCESS;
}

cl_int free_in_queue(cl_command_queue queue, cl_uint count, void** pointers,
                     void (*)(cl_command_queue, cl_uint, void**, void*), void*, cl_uint waits, const cl_event* list,
                     cl_event* event) {
    std::for_each(pointers, pointers + count, [](void* data) { std::free(data); });
    return submit(queue, Behaviour::plain, 0, {waits, list, event});
}

cl_mem create_buffer(cl_context context, const cl_ulong*, cl_mem_flags flags, size_t size, void* data, cl_int* error) {
    return clCreateBuffer(context, flags, size, data, error);
}

/// There is one, which is never released.
_cl_command_buffer_khr* create_command_buffer(cl_uint, const cl_command_queue* queues, const cl_ulong*, cl_int* error) {
    static _cl_command_buffer_khr buffer{};
    buffer.queue = queues[0];
    return created(&buffer, error);
}

cl_int enqueue_command_buffer(cl_uint queue_count, cl_command_queue* queues, _cl_command_buffer_khr* buffer,
                              cl_uint count, const cl_event* list, cl_event* event) {
    return submit(queue_count != 0 ? queues[0] : buffer->queue, Behaviour::real, extension_work_ns,
                  {count, list, event});
}

} // namespace

cl_int test_driver::share_objects(cl_command_queue queue, cl_uint objects, const cl_mem*, cl_uint count,
                                  const cl_event* list, cl_event* event) {
    return submit(queue, Behaviour::plain, objects, {count, list, event});
}

/// Returns the sum of its numbers, of which the last come on the stack. It is also exported by name.
extern "C" [[gnu::visibility("default")]] cl_int clEnqueueWorkTEST(cl_command_queue queue, cl_int a, cl_int b, cl_int c,
                                                                   cl_int d, cl_int e, cl_int f, cl_int g, cl_int h,
                                                                   cl_int i) {
    return submit(queue, Behaviour::real, extension_work_ns, {0, nullptr, nullptr}) + a + b + c + d + e + f + g + h + i;
}

void* test_driver::extension_function(const std::string& name) {
    const auto address = [](auto function) { return reinterpret_cast<void*>(function); };
    const std::map<std::string, void*> functions{{"clEnqueueMemcpyINTEL", address(copy_memory)},
                                                 {"clEnqueueMemFillINTEL", address(fill_memory)},
                                                 {"clEnqueueMemsetINTEL", address(set_memory)},
                                                 {"clEnqueueMigrateMemINTEL", address(migrate_memory)},
                                                 {"clEnqueueSVMMemcpyARM", address(copy_memory)},
                                                 {"clEnqueueSVMMemFillARM", address(fill_memory)},
                                                 {"clEnqueueSVMMapARM", address(map_memory)},
                                                 {"clEnqueueSVMUnmapARM", address(unmap_memory)},
                                                 {"clCreateCommandBufferKHR", address(create_command_buffer)},
                                                 {"clEnqueueCommandBufferKHR", address(enqueue_command_buffer)},
                                                 {"clEnqueueAcquireGLObjects", address(share_objects)},
                                                 {"clEnqueueReleaseGLObjects", address(share_objects)},
                                                 {"clEnqueueAcquireEGLObjectsKHR", address(share_objects)},
                                                 {"clEnqueueReleaseEGLObjectsKHR", address(share_objects)},
                                                 {"clHostMemAllocINTEL", address(allocate_on_host)},
                                                 {"clDeviceMemAllocINTEL", address(allocate_for_device)},
                                                 {"clSharedMemAllocINTEL", address(allocate_for_device)},
                                                 {"clMemFreeINTEL", address(free_usm)},
                                                 {"clMemBlockingFreeINTEL", address(free_usm)},
                                                 {"clCreateBufferWithPropertiesINTEL", address(create_buffer)},
                                                 {"clSVMAllocARM", address(allocate_svm)},
                                                 {"clSVMFreeARM", address(free_svm)},
                                                 {"clEnqueueSVMFreeARM", address(free_in_queue)},
                                                 {"clEnqueueWorkTEST", address(clEnqueueWorkTEST)}};
    const auto found = functions.find(name);
    return found != functions.end() ? found->second : nullptr;
}
