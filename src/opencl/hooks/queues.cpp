// Hooks the functions for queues. Profiling is switched on in each, and the program is shown what it asked for.
#include "opencl/hooks/anchors.hpp"
#include "opencl/hooks/extensions.hpp"
#include "opencl/hooks/timed_call.hpp"

#include <cstring>

using namespace clgauge::detail;

const Anchor anchors::queues;

using PropertyList = QueueRegistry::PropertyList;

namespace {

thread_local bool is_creating_queue = false; ///< A vendor's library may build one way to create a queue on the other.

/// `create(add_profiling, error)` makes the queue.
template <typename Create>
cl_command_queue create_queue(Function function, cl_device_id device, cl_command_queue_properties asked,
                              PropertyList list, cl_int* error, Create create) {
    if (is_creating_queue || (asked & CL_QUEUE_ON_DEVICE) != 0) {
        return create(false, error);
    }
    Recorder& recorder = Recorder::instance();
    const bool adds_flag = (asked & CL_QUEUE_PROFILING_ENABLE) == 0 && recorder.settings.profile;
    cl_command_queue queue = nullptr;
    QueueRegistry::Disguise disguise;
    {
        TimedCall call{function, Phase::other_calls};
        call.made(hash_combine(reinterpret_cast<std::uintptr_t>(device), asked));
        is_creating_queue = true;
        if (adds_flag && (queue = create(true, error)) != nullptr) {
            disguise = {true, std::move(list)};
        } else {
            queue = create(false, error);
        }
        is_creating_queue = false;
    }
    if (queue != nullptr) {
        recorder.queues.created(queue, std::move(disguise),
                                adds_flag ? Fault::profiling_refused : Fault::queue_too_old);
        recorder.collect_at_exit();
    }
    return queue;
}

template <Phase During, typename Entry>
cl_int timed_on_queue(Entry entry, cl_command_queue queue) {
    TimedCall call{Entry::name, During};
    if (call.is_on_timeline()) {
        call.works_on(Recorder::instance().queues.find(queue));
    }
    return entry(queue);
}

cl_int answer_query(const PropertyList& list, size_t room, void* value, size_t* size_out) {
    const std::size_t size = list.size() * sizeof(cl_queue_properties);
    if (value != nullptr && room < size) {
        return CL_INVALID_VALUE;
    }
    if (value != nullptr && size != 0) {
        std::memcpy(value, list.data(), size);
    }
    if (size_out != nullptr) {
        *size_out = size;
    }
    return CL_SUCCESS;
}

} // namespace

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int* error) {
    return create_queue(Function::clCreateCommandQueue, device, properties, {}, error, [&](bool profile, cl_int* code) {
        return real_cl.clCreateCommandQueue(context, device,
                                            profile ? properties | CL_QUEUE_PROFILING_ENABLE : properties, code);
    });
}

cl_command_queue clgauge::detail::create_queue_with_properties(CreateQueue create, cl_context context,
                                                               cl_device_id device,
                                                               const cl_queue_properties* properties, cl_int* error) {
    PropertyList asked;
    PropertyList profiled{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
    cl_command_queue_properties flags = 0;
    bool has_flags = false;
    for (const cl_queue_properties* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
        asked.insert(asked.end(), pair, pair + 2);
        if (pair[0] == CL_QUEUE_PROPERTIES && !std::exchange(has_flags, true)) {
            flags = pair[1];
        } else {
            profiled.insert(profiled.end(), pair, pair + 2);
        }
    }
    if (properties != nullptr) {
        asked.push_back(0);
    }
    profiled[1] |= flags;
    profiled.push_back(0);
    cl_command_queue queue = create_queue(
        Function::clCreateCommandQueueWithProperties, device, flags, asked, error, [&](bool profile, cl_int* code) {
            return create(context, device, profile ? profiled.data() : properties, code);
        });
    if (queue != nullptr && (flags & CL_QUEUE_ON_DEVICE) != 0) {
        Recorder::instance().queues.created_on_device(device);
    }
    return queue;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties, cl_int* error) {
    const CreateQueue create = [](auto... arguments) {
        return real_cl.clCreateCommandQueueWithProperties(arguments...);
    };
    return create_queue_with_properties(create, context, device, properties, error);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    const cl_int status = real_cl.clRetainCommandQueue(queue);
    if (status == CL_SUCCESS) {
        Recorder::instance().queues.retained(queue);
    }
    return status;
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    return Recorder::instance().queues.releasing(queue) ? timed(real_cl.clReleaseCommandQueue, queue)
                                                        : real_cl.clReleaseCommandQueue(queue);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value,
                             size_t* size_out) {
    QueueRegistry& queues = Recorder::instance().queues;
    if (Lane* const lane = name == CL_QUEUE_REFERENCE_COUNT ? queues.find(queue) : nullptr) {
        lane->collect(Lane::Effort::thorough); // On some drivers each event that we hold is a reference.
    }
    const bool shows_properties = name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_PROPERTIES_ARRAY;
    const auto disguise = shows_properties ? queues.disguise_of(queue) : QueueRegistry::Disguise{};
    if (disguise.asked_for && name == CL_QUEUE_PROPERTIES_ARRAY) {
        std::size_t size = 0;
        const cl_int supported = real_cl.clGetCommandQueueInfo(queue, name, 0, nullptr, &size);
        return supported == CL_SUCCESS ? answer_query(*disguise.asked_for, room, value, size_out) : supported;
    }
    const cl_int status = real_cl.clGetCommandQueueInfo(queue, name, room, value, size_out);
    if (disguise.hides_flag && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value != nullptr) {
        *static_cast<cl_command_queue_properties*>(value) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    }
    return status;
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties* before) {
    return Recorder::instance().queues.set_property(queue, properties, enable, before);
}

cl_int clFlush(cl_command_queue queue) {
    if (queue == nullptr) {
        return Recorder::takes_probe() ? CL_INVALID_COMMAND_QUEUE : real_cl.clFlush(queue);
    }
    return timed_on_queue<Phase::other_calls>(real_cl.clFlush, queue);
}

cl_int clFinish(cl_command_queue queue) {
    Recorder& recorder = Recorder::instance();
    Lane* const lane = recorder.queues.find(queue);
    const std::uint64_t held = lane != nullptr ? lane->mark_finishing() : 0;
    const cl_int status = timed_on_queue<Phase::waiting>(real_cl.clFinish, queue);
    if (status != CL_SUCCESS) {
        recorder.rejected(Function::clFinish, status, nullptr);
    } else if (lane != nullptr) {
        lane->mark_finished(held);
    }
    if (lane != nullptr && recorder.is_eager()) {
        lane->collect(Lane::Effort::quick);
        recorder.queues.collect_own();
    }
    return status;
}
