// Binds lanes to queues, reuses them, and waits for the queues that have work.
#include "opencl/queue_registry.hpp"

#include "opencl/devices.hpp"
#include "opencl/info.hpp"
#include "os/strings.hpp"

#include <algorithm>

namespace clgauge::detail {

void QueueRegistry::created(cl_command_queue queue, Disguise disguise, Fault if_unprofiled) {
    if (Lane* const stale = find(queue)) {
        retire(*stale, queue); // Its last release did not come through the hooks.
    }
    collect_released();
    {
        const std::lock_guard guard{mutex_};
        // Entries outlive their queue, as events do. They are dropped when the handle is reused, or there are many.
        if (disguises_.size() > (1U << 14) + bound_.size()) {
            for (auto entry = disguises_.begin(); entry != disguises_.end();) {
                entry = bound_.count(entry->first) != 0 ? std::next(entry) : disguises_.erase(entry);
            }
        }
        disguises_.erase(queue);
        if (disguise.hides_flag) {
            disguises_.emplace(queue, std::move(disguise));
            hides_profiling_ = true;
        }
    }
    Lane* const lane = adopt(queue, if_unprofiled);
    if (const std::lock_guard guard{flag_mutex_}; lane != nullptr) {
        lane->keeps_flag = keeps_flags_[lane->device()];
        if (!our_flags_are_on_) {
            switch_our_flag(*lane);
        }
    }
}

void QueueRegistry::created_on_device(cl_device_id device) {
    const DeviceDescription* const description = description_of(device);
    const std::lock_guard guard{mutex_};
    enqueuing_devices_.insert(description);
    for (const auto& [queue, lane] : bound_) {
        if (lane->device() == description) {
            lane->end_stamp = CL_PROFILING_COMMAND_COMPLETE;
        }
    }
}

void QueueRegistry::retained(cl_command_queue queue) {
    if (Lane* const lane = find(queue)) {
        ++lane->references;
    }
}

bool QueueRegistry::releasing(cl_command_queue queue) {
    // An adopted queue may have more references than we know of. If so, its next command adopts it again.
    Lane* const lane = find(queue);
    if (lane == nullptr || --lane->references > 0) {
        return false;
    }
    if (waits_expected_ && !lane->is_idle()) {
        leave_marker(queue, *lane->device());
    }
    lane->collect(Lane::Effort::quick);
    retire(*lane, queue);
    return true;
}

void QueueRegistry::retire(Lane& lane, cl_command_queue queue) {
    lane.unbind();
    const std::lock_guard guard{mutex_};
    if (lane.used.exchange(false)) {
        used_devices_.insert(*lane.device());
    }
    if (bound_.erase(queue) != 0) {
        retired_.push_back(&lane);
    }
}

void QueueRegistry::leave_marker(cl_command_queue queue, const DeviceDescription& device) {
    // A loader calls even a slot that the driver's table lacks. XRT claims OpenCL 1.0, but has this function.
    const bool lacks_wait_lists = starts_with(device.version, "OpenCL 1.1 ");
    cl_event marker = nullptr;
    if ((lacks_wait_lists || real_cl.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker) != CL_SUCCESS) &&
        real_cl.clEnqueueMarker(queue, &marker) != CL_SUCCESS) {
        return;
    }
    const std::lock_guard guard{mutex_};
    markers_.push_back(marker);
}

void QueueRegistry::collect_released() {
    std::vector<Lane*> unfinished;
    std::vector<cl_event> markers;
    {
        const std::lock_guard guard{mutex_};
        std::copy_if(retired_.begin(), retired_.end(), std::back_inserter(unfinished),
                     [](Lane* lane) { return lane->has_events(); });
        // Each marker is retained, since a wait in another thread may take the list meanwhile.
        std::copy_if(markers_.begin(), markers_.end(), std::back_inserter(markers),
                     [](cl_event marker) { return real_cl.clRetainEvent(marker) == CL_SUCCESS; });
    }
    for (Lane* const lane : unfinished) {
        lane->collect(Lane::Effort::quick);
    }
    for (cl_event marker : markers) {
        if (info<cl_int>(real_cl.clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE) {
            const std::lock_guard guard{mutex_};
            if (const auto listed = std::find(markers_.begin(), markers_.end(), marker); listed != markers_.end()) {
                markers_.erase(listed);
                real_cl.clReleaseEvent(marker); // It is not the last reference, so no callback runs under the lock.
            }
        }
        real_cl.clReleaseEvent(marker);
    }
}

Lane* QueueRegistry::search(cl_command_queue queue) {
    if (queue == nullptr) {
        return nullptr;
    }
    std::atomic<Lane*>* const ways = &cache_[slot_of<cache_bits>(queue)];
    std::atomic<Lane*>* free_way = nullptr;
    for (std::atomic<Lane*>* way = ways; way != ways + cache_ways; ++way) {
        Lane* const cached = way->load(std::memory_order_acquire);
        cl_command_queue bound = cached != nullptr ? cached->queue() : nullptr;
        if (bound == queue) {
            return cached;
        }
        // A lane that has moved on to a queue of another slot leaves a stale entry behind.
        const bool in_use =
            bound != nullptr && static_cast<std::size_t>(way - &cache_[slot_of<cache_bits>(bound)]) < cache_ways;
        free_way = free_way != nullptr || in_use ? free_way : way;
    }
    const std::lock_guard guard{mutex_};
    const auto known = bound_.find(queue);
    if (known == bound_.end()) {
        return nullptr;
    }
    (free_way != nullptr ? free_way : ways)->store(known->second, std::memory_order_release);
    return known->second;
}

const DeviceDescription* QueueRegistry::description_of(cl_device_id device) {
    {
        const std::lock_guard guard{mutex_};
        if (const auto known = devices_.find(device); known != devices_.end()) {
            return &known->second;
        }
    }
    DeviceDescription description = describe_device(device);
    const std::lock_guard guard{mutex_};
    // Sub-devices are on no platform's list, so they all come with the same ordinal.
    while (
        std::any_of(devices_.begin(), devices_.end(), [&](const auto& other) { return other.second == description; })) {
        ++description.ordinal;
    }
    return &devices_.emplace(device, std::move(description)).first->second;
}

Lane* QueueRegistry::spare_lane() {
    const std::lock_guard guard{mutex_};
    const auto spare = std::find_if(retired_.begin(), retired_.end(), [](Lane* lane) { return !lane->has_events(); });
    if (spare != retired_.end()) {
        Lane* const lane = *spare;
        retired_.erase(spare);
        return lane;
    }
    auto* const lane = new Lane{kernels_, ledger_, lanes_made_++, settings_.seed};
    lane->next = lanes_.load();
    lanes_.store(lane, std::memory_order_release);
    return lane;
}

Lane* QueueRegistry::adopt(cl_command_queue queue, Fault if_unprofiled) {
    const auto device =
        queue != nullptr ? info<cl_device_id>(real_cl.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) : std::nullopt;
    if (!device) {
        return nullptr;
    }
    const cl_command_queue_properties properties = flags_of(queue);
    const DeviceDescription* const description = description_of(*device);
    const Lane::Binding binding{
        description, *device, quirks_of(description->platform),
        info<std::size_t>(real_cl.clGetDeviceInfo, *device, CL_DEVICE_PROFILING_TIMER_RESOLUTION).value_or(0)};
    if (binding.quirks.polling != Polling::status) {
        tracks_awaited_events_ = true;
    }
    Lane* const lane = spare_lane();
    lane->references = 1;
    lane->maker = std::this_thread::get_id();
    lane->bind(queue, binding,
               {(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
                (properties & CL_QUEUE_PROFILING_ENABLE) != 0, disguise_of(queue).hides_flag, if_unprofiled});
    {
        const std::lock_guard guard{mutex_};
        lane->end_stamp =
            enqueuing_devices_.count(description) != 0 ? CL_PROFILING_COMMAND_COMPLETE : CL_PROFILING_COMMAND_END;
        if (bound_.emplace(queue, lane).second) {
            return lane;
        }
    }
    lane->unbind(); // Another thread has adopted the queue first.
    const std::lock_guard guard{mutex_};
    retired_.push_back(lane);
    const auto winner = bound_.find(queue);
    return winner != bound_.end() ? winner->second : nullptr;
}

QueueRegistry::Disguise QueueRegistry::disguise_of(cl_command_queue queue) {
    const std::lock_guard guard{mutex_};
    const auto known = disguises_.find(queue);
    return known != disguises_.end() ? known->second : Disguise{};
}

void QueueRegistry::command_buffer_created(const _cl_command_buffer_khr* buffer, std::vector<cl_command_queue> queues) {
    const std::lock_guard guard{mutex_};
    command_buffers_[buffer] = std::move(queues);
}

std::vector<cl_command_queue> QueueRegistry::queues_of(const _cl_command_buffer_khr* buffer) {
    const std::lock_guard guard{mutex_};
    const auto known = command_buffers_.find(buffer);
    return known != command_buffers_.end() ? known->second : std::vector<cl_command_queue>{};
}

void QueueRegistry::switch_to(Ledger* ledger, const ThreadTags& continuing) {
    {
        const std::lock_guard guard{mutex_};
        ledger_ = ledger;
    }
    for_each_lane([&](Lane& lane) { lane.switch_to(ledger, continuing); });
}

std::vector<cl_event> QueueRegistry::take_markers() {
    const std::lock_guard guard{mutex_};
    return std::exchange(markers_, {});
}

void QueueRegistry::abandon() {
    for_each_lane([](Lane& lane) {
        lane.mark_finishing();
        lane.mark_finished(0);
    });
    const std::vector<cl_event> markers = take_markers();
    std::for_each(markers.begin(), markers.end(), real_cl.clReleaseEvent);
}

void QueueRegistry::collect_own() {
    for_each_lane([](Lane& lane) {
        if (lane.maker.load(std::memory_order_relaxed) == std::this_thread::get_id() && lane.has_events()) {
            lane.collect(Lane::Effort::quick);
        }
    });
}

void QueueRegistry::inherit_from(QueueRegistry& parents) {
    // Another of the parent's threads may have been changing it at the fork.
    if (const std::unique_lock guard{parents.mutex_, std::try_to_lock}) {
        disguises_ = parents.disguises_;
        hides_profiling_ = !disguises_.empty();
    }
}

cl_int QueueRegistry::wait(bool idle_ones_too, const ThreadTags& others) {
    waits_expected_ = true;
    std::vector<std::pair<Lane*, cl_command_queue>> busy;
    for_each_lane([&](Lane& lane) {
        const bool is_due = (idle_ones_too || !lane.is_idle()) && (others.empty() || !lane.is_used_only_by(others));
        if (cl_command_queue queue = is_due ? lane.retain_queue() : nullptr) {
            busy.emplace_back(&lane, queue);
        }
    });
    const std::vector<cl_event> markers = take_markers();
    // All queues are flushed before any is waited for: they may run side by side, or one may wait for another.
    if (busy.size() + markers.size() > 1) {
        for (const auto& [lane, queue] : busy) {
            real_cl.clFlush(queue);
        }
    }
    cl_int first_error = CL_SUCCESS;
    for (const auto& [lane, queue] : busy) {
        const std::uint64_t held = lane->mark_finishing();
        const cl_int status = real_cl.clFinish(queue);
        lane->mark_finished(held);
        first_error = first_error != CL_SUCCESS ? first_error : status;
        real_cl.clReleaseCommandQueue(queue);
    }
    for (cl_event marker : markers) {
        real_cl.clWaitForEvents(1, &marker);
        real_cl.clReleaseEvent(marker);
    }
    return first_error;
}

std::vector<DeviceDescription> QueueRegistry::used_devices(bool forget) {
    const std::lock_guard guard{mutex_};
    for (const auto& [queue, lane] : bound_) {
        if (lane->used.exchange(false)) {
            used_devices_.insert(*lane->device());
        }
    }
    const std::set<DeviceDescription> used = forget ? std::exchange(used_devices_, {}) : used_devices_;
    return {used.begin(), used.end()};
}

} // namespace clgauge::detail
