// Holds what the hooks for memory share with those for the memory of extensions.
#pragma once

#include "opencl/hooks/timed_call.hpp"
#include "opencl/info.hpp"

#include <algorithm>

namespace clgauge::detail {

inline MemoryTracker* tracker() {
    Recorder& recorder = Recorder::instance();
    return recorder.wants(wants::memory) ? &recorder.memory : nullptr;
}

template <typename Handle>
Handle allocated(Handle object, std::size_t size) {
    if (MemoryTracker* const memory = object != nullptr ? tracker() : nullptr) {
        memory->allocated(object, size);
    }
    return object;
}

/// Returns whether that object or shared memory is counted already.
inline bool is_tracked(const void* object) {
    MemoryTracker* const memory = tracker();
    return memory != nullptr && memory->holds(object);
}

/// A buffer over shared memory uses that memory, and so is not counted again.
inline cl_mem allocated_buffer(cl_mem buffer, cl_mem_flags flags, std::size_t size, const void* data) {
    const bool over_svm = buffer != nullptr && (flags & CL_MEM_USE_HOST_PTR) != 0 && tracker() != nullptr &&
                          (is_tracked(data) || info<cl_bool>(real_cl.clGetMemObjectInfo, buffer,
                                                             CL_MEM_USES_SVM_POINTER) == cl_bool{CL_TRUE});
    return over_svm ? buffer : allocated(buffer, size);
}

inline void releasing_svm(const void* data) {
    if (MemoryTracker* const memory = tracker()) {
        memory->releasing(data);
    }
    if (Recorder& recorder = Recorder::instance(); recorder.wants(wants::calls)) {
        recorder.host.unmapped(nullptr, data);
    }
}

using FreeCallback = void(CL_CALLBACK*)(cl_command_queue, cl_uint, void**, void*);

template <typename Entry>
cl_int enqueue_svm_free(Entry entry, cl_command_queue queue, cl_uint count, void** pointers, FreeCallback callback,
                        void* data, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const cl_int status = timed(entry, queue, count, pointers, callback, data, waits, wait_list, event);
    Recorder& recorder = Recorder::instance();
    if (status != CL_SUCCESS) {
        recorder.rejected(Entry::name, status, nullptr);
        return status;
    }
    if (callback == nullptr && pointers != nullptr) { // A callback does the freeing itself.
        std::for_each(pointers, pointers + count, releasing_svm);
    }
    if (Lane* const lane = recorder.queues.find_or_adopt(queue)) {
        lane->mark_busy();
    }
    return status;
}

} // namespace clgauge::detail
