// Holds what the hooks for transfers share. Sizes are functions, since they are worked out only for a valid call.
#pragma once

#include "opencl/hooks/enqueue.hpp"
#include "opencl/info.hpp"

namespace clgauge::detail {

using Size = std::optional<std::uint64_t>;

inline auto sized(std::size_t size) {
    return [size] { return Size{size}; };
}

inline auto box(const std::size_t* region) {
    return [region] { return Size{region[0] * region[1] * region[2]}; };
}

inline auto pixels(cl_mem image, const std::size_t* region) {
    return [image, region] {
        const auto element = info<std::size_t>(real_cl.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
        return element ? Size{*element * region[0] * region[1] * region[2]} : Size{};
    };
}

inline Command transfer_of(CommandKind kind, bool is_input) {
    Command command{kind};
    command.is_input = is_input;
    return command;
}

inline void note_mapped(cl_int status, cl_mem object, const void* pointer) {
    if (Recorder& recorder = Recorder::instance(); status == CL_SUCCESS && recorder.wants(wants::calls)) {
        recorder.host.mapped(object, pointer);
    }
}

inline void note_unmapped(cl_int status, cl_mem object, const void* pointer) {
    if (Recorder& recorder = Recorder::instance(); status == CL_SUCCESS && recorder.wants(wants::calls)) {
        recorder.host.unmapped(object, pointer);
    }
}

inline Command mapping(cl_map_flags flags) {
    return transfer_of(CommandKind::map, (flags & CL_MAP_READ) == 0);
}

inline Command migration(cl_mem_migration_flags flags) {
    return transfer_of(CommandKind::migrate, (flags & CL_MIGRATE_MEM_OBJECT_HOST) == 0);
}

inline auto sizes_of(cl_uint count, const cl_mem* objects) {
    return [count, objects] {
        std::uint64_t sum = 0;
        for (cl_uint i = 0; i < count; ++i) {
            const auto size = info<std::size_t>(real_cl.clGetMemObjectInfo, objects[i], CL_MEM_SIZE);
            if (!size) {
                return Size{};
            }
            sum += *size;
        }
        return Size{sum};
    };
}

/// `arguments` are those between the queue and the event.
template <typename Entry, typename Bytes, typename... Arguments>
[[gnu::always_inline]] inline cl_int transfer(const Command& command, Entry entry, cl_command_queue queue,
                                              cl_event* event, cl_bool blocking, Bytes bytes, Arguments... arguments) {
    const auto call = [&](cl_event* out) { return entry(queue, arguments..., out); };
    return enqueue({Entry::name, queue, event, blocking != CL_FALSE}, command, call, bytes);
}

template <CommandKind Kind, typename Entry, typename... Arguments>
[[gnu::always_inline]] inline cl_int transfer(Entry entry, cl_command_queue queue, cl_event* event, cl_bool blocking,
                                              Arguments... arguments) {
    const bool is_input = Kind == CommandKind::write || Kind == CommandKind::fill;
    return transfer(transfer_of(Kind, is_input), entry, queue, event, blocking, arguments...);
}

/// Acquires objects from OpenGL or EGL, or releases them. Only the driver knows whether that moves any bytes.
template <typename Entry>
[[gnu::always_inline]] inline cl_int hand_over(Entry entry, cl_command_queue queue, cl_uint count,
                                               const cl_mem* objects, cl_uint waits, const cl_event* wait_list,
                                               cl_event* event) {
    constexpr bool acquires =
        Entry::name == Function::clEnqueueAcquireGLObjects || Entry::name == Function::clEnqueueAcquireEGLObjectsKHR;
    return transfer(transfer_of(CommandKind::migrate, acquires), entry, queue, event, CL_FALSE, no_bytes, count,
                    objects, waits, wait_list);
}

} // namespace clgauge::detail
