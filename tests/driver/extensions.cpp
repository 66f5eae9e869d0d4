// The test driver's extensions: Intel's and Arm's shared memory, command buffers, and one that nobody else knows.
#include "objects.hpp"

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
                                                 {"clEnqueueWorkTEST", address(clEnqueueWorkTEST)}};
    const auto found = functions.find(name);
    return found != functions.end() ? found->second : nullptr;
}
