// Wraps the extension functions for commands, queues and memory, and counts the calls of unknown ones that enqueue.
#include "opencl/hooks/extensions.hpp"

#include "opencl/hooks/allocations.hpp"
#include "opencl/hooks/stand_ins.hpp"
#include "opencl/hooks/transfer.hpp"
#include "os/strings.hpp"

namespace clgauge::detail {
namespace {

/// Each platform has its own function for an extension, so each needs its own wrapper, which passes it to `Hook`.
template <auto Hook>
struct Wrappers;

template <typename Pointer, typename Result, typename... Arguments, Result (*Hook)(Pointer, Arguments...)>
struct Wrappers<Hook> {
    static Result call(Pointer function, Arguments... arguments) { return Hook(function, arguments...); }
    static Address around(Address address) { return Trampolines<Pointer, Wrappers, 4>::to(address); }
};

/// Gives the driver's function the form of a symbol table's entry, which is what `transfer` takes.
template <Function Name, typename... Arguments>
struct Enqueue {
    using Pointer = cl_int (*)(cl_command_queue, Arguments..., cl_uint, const cl_event*, cl_event*);
    static constexpr Function name = Name;

    Pointer function;

    template <typename... Given>
    cl_int operator()(Given... given) const {
        return function(given...);
    }
};

template <Function Name>
using CopyMemory = Enqueue<Name, cl_bool, void*, const void*, size_t>;
template <Function Name>
cl_int copy_memory(typename CopyMemory<Name>::Pointer function, cl_command_queue queue, cl_bool blocking, void* to,
                   const void* from, size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::copy>(CopyMemory<Name>{function}, queue, event, blocking, sized(size), blocking, to,
                                       from, size, waits, wait_list);
}

template <Function Name>
using FillMemory = Enqueue<Name, void*, const void*, size_t, size_t>;
template <Function Name>
cl_int fill_memory(typename FillMemory<Name>::Pointer function, cl_command_queue queue, void* data, const void* pattern,
                   size_t pattern_size, size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::fill>(FillMemory<Name>{function}, queue, event, CL_FALSE, sized(size), data, pattern,
                                       pattern_size, size, waits, wait_list);
}

using SetMemory = Enqueue<Function::clEnqueueMemsetINTEL, void*, cl_int, size_t>;
cl_int set_memory(SetMemory::Pointer function, cl_command_queue queue, void* data, cl_int value, size_t size,
                  cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer<CommandKind::fill>(SetMemory{function}, queue, event, CL_FALSE, sized(size), data, value, size,
                                       waits, wait_list);
}

using MigrateMemory = Enqueue<Function::clEnqueueMigrateMemINTEL, const void*, size_t, cl_mem_migration_flags>;
cl_int migrate_memory(MigrateMemory::Pointer function, cl_command_queue queue, const void* data, size_t size,
                      cl_mem_migration_flags flags, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer(migration(flags), MigrateMemory{function}, queue, event, CL_FALSE, sized(size), data, size, flags,
                    waits, wait_list);
}

using MigrateObjects = Enqueue<Function::clEnqueueMigrateMemObjectEXT, cl_uint, const cl_mem*, cl_mem_migration_flags>;
cl_int migrate_objects(MigrateObjects::Pointer function, cl_command_queue queue, cl_uint count, const cl_mem* objects,
                       cl_mem_migration_flags flags, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return transfer(migration(flags), MigrateObjects{function}, queue, event, CL_FALSE, sizes_of(count, objects), count,
                    objects, flags, waits, wait_list);
}

template <Function Name>
using ShareObjects = Enqueue<Name, cl_uint, const cl_mem*>;
template <Function Name>
cl_int share_objects(typename ShareObjects<Name>::Pointer function, cl_command_queue queue, cl_uint count,
                     const cl_mem* objects, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return hand_over(ShareObjects<Name>{function}, queue, count, objects, waits, wait_list, event);
}

using MapMemory = Enqueue<Function::clEnqueueSVMMapARM, cl_bool, cl_map_flags, void*, size_t>;
cl_int map_memory(MapMemory::Pointer function, cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* data,
                  size_t size, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    const cl_int status = transfer(mapping(flags), MapMemory{function}, queue, event, blocking, sized(size), blocking,
                                   flags, data, size, waits, wait_list);
    note_mapped(status, nullptr, data);
    return status;
}

using UnmapMemory = Enqueue<Function::clEnqueueSVMUnmapARM, void*>;
cl_int unmap_memory(UnmapMemory::Pointer function, cl_command_queue queue, void* data, cl_uint waits,
                    const cl_event* wait_list, cl_event* event) {
    const cl_int status =
        transfer<CommandKind::unmap>(UnmapMemory{function}, queue, event, CL_FALSE, no_bytes, data, waits, wait_list);
    note_unmapped(status, nullptr, data);
    return status;
}

/// `Before` and `After` are the parameters around the size. The driver may allocate through one of our hooks.
template <Function Name, typename... Before>
struct Allocate {
    template <typename... After>
    static void* hook(void* (*function)(cl_context, Before..., size_t, After...), cl_context context, Before... before,
                      size_t size, After... after) {
        TimedCall call{Name, Phase::other_calls};
        void* const data = function(context, before..., size, after...);
        call.works_on(data, size);
        return is_tracked(data) ? data : allocated(data, size);
    }
};

template <Function Name, typename... Device>
constexpr auto allocate_usm = &Allocate<Name, Device..., const cl_ulong*>::template hook<cl_uint, cl_int*>;
constexpr auto allocate_svm = &Allocate<Function::clSVMAllocARM, cl_svm_mem_flags>::hook<cl_uint>;

template <Function Name, typename Result>
Result free_memory(Result (*function)(cl_context, void*), cl_context context, void* data) {
    releasing_svm(data);
    TimedCall call{Name, Phase::other_calls};
    call.works_on(data, {});
    return function(context, data);
}

using FreeInQueue = Enqueue<Function::clEnqueueSVMFreeARM, cl_uint, void**, FreeCallback, void*>;
cl_int free_in_queue(FreeInQueue::Pointer function, cl_command_queue queue, cl_uint count, void** pointers,
                     FreeCallback callback, void* data, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    return enqueue_svm_free(FreeInQueue{function}, queue, count, pointers, callback, data, waits, wait_list, event);
}

cl_mem create_buffer(decltype(&::clCreateBufferWithProperties) function, cl_context context,
                     const cl_mem_properties* properties, cl_mem_flags flags, size_t size, void* data, cl_int* error) {
    TimedCall call{Function::clCreateBufferWithPropertiesINTEL, Phase::other_calls};
    cl_mem buffer = function(context, properties, flags, size, data, error);
    call.works_on(buffer, size);
    return is_tracked(buffer) ? buffer : allocated_buffer(buffer, flags, size, data);
}

using CommandBuffer = _cl_command_buffer_khr*;

using CreateCommandBuffer = CommandBuffer (*)(cl_uint, const cl_command_queue*, const cl_ulong*, cl_int*);
CommandBuffer create_command_buffer(CreateCommandBuffer function, cl_uint count, const cl_command_queue* queues,
                                    const cl_ulong* properties, cl_int* error) {
    CommandBuffer buffer = function(count, queues, properties, error);
    if (buffer != nullptr) {
        Recorder::instance().queues.command_buffer_created(buffer, {queues, queues + count});
    }
    return buffer;
}

using EnqueueCommandBuffer = cl_int (*)(cl_uint, cl_command_queue*, CommandBuffer, cl_uint, const cl_event*, cl_event*);
cl_int enqueue_command_buffer(EnqueueCommandBuffer function, cl_uint count, cl_command_queue* named,
                              CommandBuffer buffer, cl_uint waits, const cl_event* wait_list, cl_event* event) {
    Recorder& recorder = Recorder::instance();
    const auto call = [&](cl_event* out) { return function(count, named, buffer, waits, wait_list, out); };
    const std::vector<cl_command_queue> queues =
        named != nullptr ? std::vector(named, named + count) : recorder.queues.queues_of(buffer);
    Lane* const lane = queues.size() == 1 ? recorder.queues.find_or_adopt(queues.front()) : nullptr;
    if (lane == nullptr) { // With several queues, the stamps are the host's and belong to no one device.
        const cl_int status = call(event);
        if (status == CL_SUCCESS) {
            recorder.unknown_command_enqueued(function_names[index_of(Function::clEnqueueCommandBufferKHR)], nullptr);
        }
        return status;
    }
    const WaitList awaited{waits, wait_list};
    return enqueue({Function::clEnqueueCommandBufferKHR, queues.front(), event, false,
                    lane->quirks().stamps_command_buffers_late ? &awaited : nullptr},
                   {CommandKind::kernel, KernelCatalog::command_buffer()}, call, no_bytes);
}

/// Counts the calls of functions whose parameters we do not know. On the processors that clgauge supports, a function
/// of up to 16 integers and pointers can be called as one of exactly 16, and no clEnqueue function takes more.
class UnknownFunctions {
public:
    /// Returns null once the wrappers have run out.
    static Address around(std::string_view name, Address address) {
        const std::array wrappers = all_wrappers(std::make_index_sequence<slot_count>{});
        for (std::size_t i = 0; i < slot_count; ++i) {
            Address taken = nullptr;
            if (slots_[i].function.compare_exchange_strong(taken, address)) {
                slots_[i].name = new std::string{name}; // It is never freed, since calls may come until the very end.
            }
            if (taken == nullptr || taken == address) {
                return reinterpret_cast<Address>(wrappers[i]);
            }
        }
        return nullptr;
    }

private:
    using Word = std::uintptr_t;
    using Pointer = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                             Word);
    static constexpr std::size_t slot_count = 64;

    struct Slot {
        std::atomic<Address> function;
        std::atomic<const std::string*> name;
    };

    template <std::size_t Index, typename... Words>
    __attribute__((no_sanitize("address", "undefined"))) static Word call(Word first, Words... rest) {
        const Word result = reinterpret_cast<Pointer>(slots_[Index].function.load())(first, rest...);
        note_call(slots_[Index].name, reinterpret_cast<cl_command_queue>(first));
        return result;
    }

    static void note_call(const std::string* name, cl_command_queue queue) {
        const std::string_view known = name != nullptr ? std::string_view{*name} : "a clEnqueue function";
        if (known != "clEnqueueMemAdviseINTEL") { // It runs and moves nothing.
            Recorder::instance().unknown_command_enqueued(known, queue);
        }
    }

    template <std::size_t... Index>
    static std::array<Pointer, slot_count> all_wrappers(std::index_sequence<Index...> /*indices*/) {
        return {Pointer{&call<Index>}...};
    }

    static inline std::array<Slot, slot_count> slots_{};
};

struct KnownExtension {
    std::string_view name;
    Address (*wrapper_around)(Address function);
};

constexpr std::array<KnownExtension, 25> known_extensions{{
    {"clCreateCommandQueueWithPropertiesKHR", Wrappers<create_queue_with_properties>::around},
    {"clCreateCommandBufferKHR", Wrappers<create_command_buffer>::around},
    {"clEnqueueCommandBufferKHR", Wrappers<enqueue_command_buffer>::around},
    {"clEnqueueMigrateMemObjectEXT", Wrappers<migrate_objects>::around},
    {"clEnqueueMemcpyINTEL", Wrappers<copy_memory<Function::clEnqueueMemcpyINTEL>>::around},
    {"clEnqueueMemFillINTEL", Wrappers<fill_memory<Function::clEnqueueMemFillINTEL>>::around},
    {"clEnqueueMemsetINTEL", Wrappers<set_memory>::around},
    {"clEnqueueMigrateMemINTEL", Wrappers<migrate_memory>::around},
    {"clEnqueueSVMMemcpyARM", Wrappers<copy_memory<Function::clEnqueueSVMMemcpyARM>>::around},
    {"clEnqueueSVMMemFillARM", Wrappers<fill_memory<Function::clEnqueueSVMMemFillARM>>::around},
    {"clEnqueueSVMMapARM", Wrappers<map_memory>::around},
    {"clEnqueueSVMUnmapARM", Wrappers<unmap_memory>::around},
    {"clEnqueueAcquireGLObjects", Wrappers<share_objects<Function::clEnqueueAcquireGLObjects>>::around},
    {"clEnqueueReleaseGLObjects", Wrappers<share_objects<Function::clEnqueueReleaseGLObjects>>::around},
    {"clEnqueueAcquireEGLObjectsKHR", Wrappers<share_objects<Function::clEnqueueAcquireEGLObjectsKHR>>::around},
    {"clEnqueueReleaseEGLObjectsKHR", Wrappers<share_objects<Function::clEnqueueReleaseEGLObjectsKHR>>::around},
    {"clHostMemAllocINTEL", Wrappers<allocate_usm<Function::clHostMemAllocINTEL>>::around},
    {"clDeviceMemAllocINTEL", Wrappers<allocate_usm<Function::clDeviceMemAllocINTEL, cl_device_id>>::around},
    {"clSharedMemAllocINTEL", Wrappers<allocate_usm<Function::clSharedMemAllocINTEL, cl_device_id>>::around},
    {"clMemFreeINTEL", Wrappers<free_memory<Function::clMemFreeINTEL, cl_int>>::around},
    {"clMemBlockingFreeINTEL", Wrappers<free_memory<Function::clMemBlockingFreeINTEL, cl_int>>::around},
    {"clCreateBufferWithPropertiesINTEL", Wrappers<create_buffer>::around},
    {"clSVMAllocARM", Wrappers<allocate_svm>::around},
    {"clSVMFreeARM", Wrappers<free_memory<Function::clSVMFreeARM, void>>::around},
    {"clEnqueueSVMFreeARM", Wrappers<free_in_queue>::around},
}};

bool only_orders_commands(std::string_view name) {
    return starts_with(name, "clEnqueueMarker") || starts_with(name, "clEnqueueBarrier") ||
           name == "clEnqueueWaitForEvents";
}

} // namespace

Address redirect_extension(const char* name, Address address) {
    const std::string_view wanted = address != nullptr ? name : "";
    Address wrapper = nullptr;
    for (const KnownExtension& known : known_extensions) {
        wrapper = known.name == wanted ? known.wrapper_around(address) : wrapper;
    }
    if (wrapper == nullptr && starts_with(wanted, "clEnqueue") && !only_orders_commands(wanted)) {
        wrapper = UnknownFunctions::around(wanted, address);
        if (wrapper == nullptr) {
            Recorder::instance().note_blind_spot(ledger::blind_spot::extension_commands);
        }
    }
    return wrapper != nullptr ? wrapper : address;
}

} // namespace clgauge::detail
