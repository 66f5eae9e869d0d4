// The test driver's queues, launches and events.
#include "objects.hpp"
#include "os/steady_time.hpp"

#include <algorithm>
#include <thread>
#include <utility>

using namespace test_driver;
using clgauge::detail::steady_ns;

namespace {

bool is_real(Behaviour behaviour) {
    return behaviour == Behaviour::real || behaviour == Behaviour::fast_clock || behaviour == Behaviour::slow_clock ||
           behaviour == Behaviour::early_end;
}

void pass_time(cl_ulong ns) {
    constexpr cl_ulong least = 10; // any call takes longer, and a benchmark's launch must not read the clock
    for (const std::uint64_t end = ns > least ? steady_ns() + ns : 0; end != 0 && steady_ns() < end;) {
    }
}

cl_ulong cost_of_a_command(bool profiles, bool is_stamped) {
    static const cl_ulong launch = std::strtoull(setting("TEST_LAUNCH_NS").c_str(), nullptr, 10);
    static const cl_ulong event = std::strtoull(setting("TEST_EVENT_NS").c_str(), nullptr, 10);
    static const cl_ulong flag = std::strtoull(setting("TEST_PROFILE_NS").c_str(), nullptr, 10);
    return launch + (profiles ? flag : 0) + (is_stamped ? event : 0);
}

cl_int status_of(cl_event event) {
    if (event->behaviour == Behaviour::null) {
        return CL_COMPLETE;
    }
    if (const cl_int gate = event->gate != nullptr ? event->gate->status.load() : CL_COMPLETE; gate != CL_COMPLETE) {
        return gate < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_QUEUED;
    }
    const bool is_lazy = event->behaviour == Behaviour::lazy || event->behaviour == Behaviour::batched;
    const bool runs =
        (is_lazy && event->queue->waits < event->ready) || (is_real(event->behaviour) && steady_ns() < event->ready);
    return runs ? CL_RUNNING : event->status.load();
}

template <typename Condition>
void wait_until(Condition is_met) {
    while (!is_met()) {
        std::this_thread::sleep_for(std::chrono::microseconds{50});
    }
}

void finish(cl_command_queue queue) {
    ++queue->waits;
    wait_until([&] {
        const std::lock_guard guard{queue->mutex};
        queue->batch = nullptr;
        return (queue->gate == nullptr || queue->gate->status <= CL_COMPLETE) &&
               (queue->busy_until == 0 || steady_ns() >= queue->busy_until);
    });
}

cl_command_queue new_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags, cl_int* error) {
    cl_command_queue_properties supported = 0;
    clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof supported, &supported, nullptr);
    if ((flags & ~(supported | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE)) != 0) {
        return created<cl_command_queue>(nullptr, error, CL_INVALID_QUEUE_PROPERTIES);
    }
    auto* const queue = new _cl_command_queue;
    queue->device = device;
    queue->context = context;
    queue->flags = flags;
    ++counter(live_queues);
    counter(profiling_queues) += (flags & CL_QUEUE_PROFILING_ENABLE) != 0 ? 1 : 0;
    return created(queue, error);
}

cl_ulong stamp_of(const _cl_event& event, cl_profiling_info name) {
    if (name == CL_PROFILING_COMMAND_COMPLETE) {
        return event.behaviour == Behaviour::parent ? event.end : stamp_of(event, CL_PROFILING_COMMAND_END);
    }
    const cl_ulong stamp = name == CL_PROFILING_COMMAND_START ? event.start
                           : name == CL_PROFILING_COMMAND_END
                               ? event.end
                               : event.queued + (name == CL_PROFILING_COMMAND_SUBMIT ? 1 : 0);
    switch (event.behaviour) {
    case Behaviour::zero:
        return name == CL_PROFILING_COMMAND_START ? 0 : stamp;
    case Behaviour::backwards:
        return name == CL_PROFILING_COMMAND_END ? event.start - 5 : stamp;
    case Behaviour::equal:
        return std::min(stamp, event.start);
    case Behaviour::wrap:
        return static_cast<std::uint32_t>(stamp - event.start - 5);
    case Behaviour::late_submit:
        return name == CL_PROFILING_COMMAND_SUBMIT ? event.end + 1'000'000 : stamp;
    case Behaviour::early_end:
        return name == CL_PROFILING_COMMAND_END ? event.start + 1000 : stamp;
    case Behaviour::parent:
        return name == CL_PROFILING_COMMAND_END ? event.start + 1 : stamp;
    case Behaviour::batched:
        return name == CL_PROFILING_COMMAND_START ? event.batch->start
               : name == CL_PROFILING_COMMAND_END ? event.batch->end.load()
                                                  : event.batch->start - 1;
    case Behaviour::fast_clock:
        return stamp * 42;
    case Behaviour::slow_clock:
        return stamp / 42;
    default:
        return stamp;
    }
}

} // namespace

_cl_command_queue::~_cl_command_queue() {
    release(gate);
    --counter(live_queues);
}

_cl_event::~_cl_event() {
    if (behaviour != Behaviour::null) {
        release(gate);
        release(queue);
        --counter(live_events);
    }
}

cl_int test_driver::submit(cl_command_queue queue, Behaviour behaviour, cl_ulong duration, Wait wait,
                           cl_bool blocking) {
    if (queue == nullptr) {
        return CL_INVALID_COMMAND_QUEUE;
    }
    const bool in_order = (queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    auto* const event = new _cl_event;
    ++counter(live_events);
    event->behaviour = behaviour;
    event->queue = retained(queue);
    const bool profiles = (queue->flags & CL_QUEUE_PROFILING_ENABLE) != 0;
    event->is_stamped = wait.event != nullptr && profiles;
    counter(stamped_events) += event->is_stamped ? 1 : 0;
    pass_time(cost_of_a_command(profiles, event->is_stamped));
    event->status = behaviour == Behaviour::abort ? CL_OUT_OF_RESOURCES : CL_COMPLETE;
    {
        const std::lock_guard guard{queue->mutex};
        event->gate = retained(wait.count > 0 && wait.list[0]->queue == nullptr ? wait.list[0]
                               : in_order                                       ? queue->gate
                                                                                : nullptr);
        if (event->gate != nullptr) {
            release(std::exchange(queue->gate, retained(event->gate)));
        }
        if (is_real(behaviour)) {
            event->queued = steady_ns();
            const bool has_delay = behaviour == Behaviour::fast_clock || behaviour == Behaviour::slow_clock;
            event->start = std::max(event->queued + (has_delay ? 5000 : 2), queue->busy_until);
            event->ready = queue->busy_until = event->start + duration;
        } else {
            event->start = queue->clock;
            event->queued = event->start - 2;
            event->ready = queue->waits + 1;
            queue->clock += (in_order ? duration : 0) + gap; // out of order, commands overlap
        }
        event->end = event->start + duration;
        if (behaviour == Behaviour::batched) {
            event->batch = queue->batch = queue->batch ? queue->batch : std::make_shared<Batch>(event->start);
            event->batch->end += duration;
        }
        // With the lock held, since the queue runs one command at a time.
        pass_time(is_real(behaviour) || behaviour == Behaviour::overlong ? 0 : duration);
    }
    if (blocking != CL_FALSE) {
        finish(queue);
    }
    return wait.event != nullptr ? (*wait.event = event, CL_SUCCESS) : release(event);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                      cl_int* error) {
    return new_queue(context, device, flags, error);
}

#ifndef TEST_DRIVER_XRT
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* list, cl_int* error) {
    std::vector<cl_queue_properties> properties;
    cl_command_queue_properties flags = 0;
    for (const cl_queue_properties* pair = list; pair != nullptr && pair[0] != 0; pair += 2) {
        if (pair[0] != CL_QUEUE_PROPERTIES) {
            return created<cl_command_queue>(nullptr, error, CL_INVALID_VALUE);
        }
        flags = pair[1];
        properties.insert(properties.end(), pair, pair + 2);
    }
    properties.resize(properties.size() + (list != nullptr ? 1 : 0));
    cl_command_queue queue = clCreateCommandQueue(context, device, flags, error); // by its exported name
    if (queue != nullptr) {
        queue->properties = properties;
    }
    return queue;
}
#endif

cl_int clRetainCommandQueue(cl_command_queue queue) {
    return retained(queue) != nullptr ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    return release(queue);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room, void* value,
                             size_t* size) {
    const Answer answer{room, value, size};
    return name == CL_QUEUE_DEVICE            ? answer(queue->device)
           : name == CL_QUEUE_CONTEXT         ? answer(queue->context)
           : name == CL_QUEUE_PROPERTIES      ? answer(queue->flags.load())
           : name == CL_QUEUE_REFERENCE_COUNT ? answer(queue->references.load())
           : name == CL_QUEUE_PROPERTIES_ARRAY
               ? answer.bytes(queue->properties.data(), queue->properties.size() * sizeof(cl_queue_properties))
               : CL_INVALID_VALUE;
}

#ifndef TEST_DRIVER_XRT
cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags, cl_bool enable,
                                 cl_command_queue_properties* before) {
    static const bool keeps_flag = !setting("TEST_KEEPS_FLAG").empty();
    if (queue == nullptr ||
        (flags & ~cl_ulong{CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) != 0) {
        return queue == nullptr ? CL_INVALID_COMMAND_QUEUE : CL_INVALID_VALUE;
    }
    const cl_command_queue_properties old = keeps_flag           ? queue->flags.load()
                                            : enable != CL_FALSE ? queue->flags.fetch_or(flags)
                                                                 : queue->flags.fetch_and(~flags);
    if (before != nullptr) {
        *before = old;
    }
    return CL_SUCCESS;
}
#endif

cl_int clFlush(cl_command_queue queue) {
    require_running();
    return queue != nullptr ? CL_SUCCESS : CL_INVALID_COMMAND_QUEUE;
}

cl_int clFinish(cl_command_queue queue) {
    require_running();
    if (queue == nullptr) {
        return CL_INVALID_COMMAND_QUEUE;
    }
    if (queue->counts_waits) {
        ++counter(waits);
    }
    finish(queue);
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t*, cl_uint count, const cl_event* list, cl_event* out) {
    if (kernel == nullptr || dimensions == 0 || dimensions > 3) {
        return kernel == nullptr ? CL_INVALID_KERNEL : CL_INVALID_WORK_DIMENSION;
    }
    const cl_ulong duration = kernel->duration + (offset != nullptr ? offset[0] : 0) +
                              (kernel->ns_per_item != 0 ? kernel->ns_per_item * global[0] : 0);
    if (kernel->behaviour != Behaviour::null) {
        return kernel->behaviour == Behaviour::reject ? CL_INVALID_WORK_GROUP_SIZE
                                                      : submit(queue, kernel->behaviour, duration, {count, list, out});
    }
    if (out != nullptr) {
        auto* const event = *out = new _cl_event;
        event->behaviour = Behaviour::null;
        event->queue = queue;
        event->queued = event->start = queue->clock;
        event->end = event->start + duration;
    }
    pass_time(duration);
    queue->clock += duration + gap;
    queue->counts_waits = false;
    return CL_SUCCESS;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* list, cl_event* event) {
    const size_t one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, count, list, event); // by its exported name
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list, cl_event* event) {
    ++counter(markers);
    return submit(queue, Behaviour::real, 0, {count, list, event});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
    ++counter(markers);
    return submit(queue, Behaviour::real, 0, {0, nullptr, event});
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
    ++counter(waits);
    cl_int result = CL_SUCCESS;
    for (cl_uint i = 0; i < count; ++i) {
        if (events[i]->queue != nullptr) {
            ++events[i]->queue->waits;
        }
        wait_until([&] { return status_of(events[i]) <= CL_COMPLETE; });
        result = status_of(events[i]) < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : result;
    }
    return result;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t room, void* value, size_t* size) {
    require_running();
    const Answer answer{room, value, size};
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        const cl_int status = status_of(event);
        if (status > CL_COMPLETE) {
            ++counter(early_status_queries);
        }
        return answer(status);
    }
    return name == CL_EVENT_COMMAND_QUEUE     ? answer(event->queue)
           : name == CL_EVENT_REFERENCE_COUNT ? answer(event->references.load())
                                              : CL_INVALID_VALUE;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void* value, size_t* size) {
    const Answer answer{room, value, size};
    if (event->behaviour == Behaviour::null) {
        return answer(name >= CL_PROFILING_COMMAND_END ? event->end : event->start);
    }
    const bool runs = status_of(event) > CL_COMPLETE;
    counter(early_stamp_queries) += runs ? 1 : 0;
    if (!event->is_stamped || runs || event->behaviour == Behaviour::unavailable) {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    return event->behaviour == Behaviour::silent ? CL_SUCCESS : answer(stamp_of(*event, name));
}

cl_event clCreateUserEvent(cl_context, cl_int* error) {
    auto* const event = new _cl_event;
    event->status = CL_SUBMITTED;
    ++counter(live_events);
    return created(event, error);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    event->status = status;
    return CL_SUCCESS;
}

cl_int clRetainEvent(cl_event event) {
    return retained(event) != nullptr ? CL_SUCCESS : CL_INVALID_EVENT;
}

cl_int clReleaseEvent(cl_event event) {
    return release(event);
}
