// Hooks the functions for maps, unmaps and migrations, also those to and from OpenGL and EGL.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/transfer.hpp"

using namespace clgauge::detail;

const Anchor anchors::maps;

namespace {

template <typename Entry, typename Bytes, typename... Arguments>
[[gnu::always_inline]] inline void* map(Entry entry, cl_command_queue queue, cl_event* event, cl_int* error,
                                        Bytes bytes, cl_mem object, cl_bool blocking, cl_map_flags flags,
                                        Arguments... arguments) {
    void* pointer = nullptr;
    const auto call = [&](cl_event* out) {
        cl_int code = CL_SUCCESS;
        pointer = entry(queue, object, blocking, flags, arguments..., out, &code);
        return code;
    };
    const cl_int status = enqueue({Entry::name, queue, event, blocking != CL_FALSE}, mapping(flags), call, bytes);
    note_mapped(status, object, pointer);
    if (error != nullptr) {
        *error = status;
    }
    return pointer;
}

} // namespace

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event, cl_int* error) {
    return map(real_cl.clEnqueueMapBuffer, queue, event, error, sized(size), buffer, blocking, flags, offset, size,
               waits, wait_list);
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* row, size_t* slice, cl_uint waits,
                        const cl_event* wait_list, cl_event* event, cl_int* error) {
    return map(real_cl.clEnqueueMapImage, queue, event, error, pixels(image, region), image, blocking, flags, origin,
               region, row, slice, waits, wait_list);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* data, size_t size,
                       cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const cl_int status = transfer(mapping(flags), real_cl.clEnqueueSVMMap, queue, event, blocking, sized(size),
                                   blocking, flags, data, size, waits, wait_list);
    note_mapped(status, nullptr, data);
    return status;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem object, void* data, cl_uint waits,
                               const cl_event* wait_list, cl_event* event) {
    const cl_int status = transfer<CommandKind::unmap>(real_cl.clEnqueueUnmapMemObject, queue, event, CL_FALSE,
                                                       no_bytes, object, data, waits, wait_list);
    note_unmapped(status, object, data);
    return status;
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* data, cl_uint waits, const cl_event* wait_list,
                         cl_event* event) {
    const cl_int status = transfer<CommandKind::unmap>(real_cl.clEnqueueSVMUnmap, queue, event, CL_FALSE, no_bytes,
                                                       data, waits, wait_list);
    note_unmapped(status, nullptr, data);
    return status;
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                  cl_mem_migration_flags flags, cl_uint waits, const cl_event* wait_list,
                                  cl_event* event) {
    return transfer(migration(flags), real_cl.clEnqueueMigrateMemObjects, queue, event, CL_FALSE,
                    sizes_of(count, objects), count, objects, flags, waits, wait_list);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers, const size_t* sizes,
                              cl_mem_migration_flags flags, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const auto bytes = [&] {
        std::uint64_t sum = 0;
        for (cl_uint i = 0; i < count; ++i) {
            if (sizes == nullptr || sizes[i] == 0) {
                return Size{}; // It stands for the whole allocation, whose size is not known.
            }
            sum += sizes[i];
        }
        return Size{sum};
    };
    return transfer(migration(flags), real_cl.clEnqueueSVMMigrateMem, queue, event, CL_FALSE, bytes, count, pointers,
                    sizes, flags, waits, wait_list);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                                 const cl_event* wait_list, cl_event* event) {
    return hand_over(real_cl.clEnqueueAcquireGLObjects, queue, count, objects, waits, wait_list, event);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                                 const cl_event* wait_list, cl_event* event) {
    return hand_over(real_cl.clEnqueueReleaseGLObjects, queue, count, objects, waits, wait_list, event);
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                                     const cl_event* wait_list, cl_event* event) {
    return hand_over(real_cl.clEnqueueAcquireEGLObjectsKHR, queue, count, objects, waits, wait_list, event);
}

cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint count, const cl_mem* objects, cl_uint waits,
                                     const cl_event* wait_list, cl_event* event) {
    return hand_over(real_cl.clEnqueueReleaseEGLObjectsKHR, queue, count, objects, waits, wait_list, event);
}
