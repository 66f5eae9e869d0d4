// Finds the lane of a queue, and follows queues from creation to their last release.
#pragma once

#include "opencl/lane.hpp"

namespace clgauge::detail {

class QueueRegistry {
public:
    using PropertyList = std::vector<cl_queue_properties>;

    /// Holds what the program is shown of a queue, where that differs from what the driver has.
    struct Disguise {
        bool hides_flag = false;
        std::optional<PropertyList> asked_for = {};
    };

    QueueRegistry(KernelCatalog& kernels, const ledger::RecordingSettings& settings)
        : kernels_(kernels), settings_(settings) {}

    void created(cl_command_queue queue, Disguise disguise, Fault if_unprofiled);
    /// Notes that the device has a queue of its own, through which its kernels can enqueue others.
    void created_on_device(cl_device_id device);
    void retained(cl_command_queue queue);
    /// Call before the driver's release. Returns whether this is the program's last reference.
    bool releasing(cl_command_queue queue);

    /// Looks only in the cache's first way, and returns null if the lane is not there.
    Lane* cached(cl_command_queue queue) const {
        Lane* const lane = cache_[slot_of<cache_bits>(queue)].load(std::memory_order_acquire);
        return lane != nullptr && lane->queue() == queue && queue != nullptr ? lane : nullptr;
    }

    /// Returns null for a queue that is not known.
    Lane* find(cl_command_queue queue) {
        Lane* const lane = cached(queue);
        return lane != nullptr ? lane : search(queue);
    }

    /// Also registers a queue whose creation we did not see. Returns null if the driver does not know it either.
    Lane* find_or_adopt(cl_command_queue queue) {
        Lane* const lane = find(queue);
        return lane != nullptr ? lane : adopt(queue, Fault::queue_too_old);
    }

    bool hides_profiling() const { return hides_profiling_.load(std::memory_order_relaxed); }
    /// It still answers after the program has released the queue.
    Disguise disguise_of(cl_command_queue queue);

    /// Switches the profiling that we added on or off, in every present and future queue whose driver allows that.
    void switch_our_flags(bool on);
    /// Does what clSetCommandQueueProperty would, but keeps profiling for us where the program switches it off.
    cl_int set_property(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                        cl_command_queue_properties* before);

    void command_buffer_created(const _cl_command_buffer_khr* buffer, std::vector<cl_command_queue> queues);
    /// Returns the queues that the buffer was made for, or none if its creation was not seen.
    std::vector<cl_command_queue> queues_of(const _cl_command_buffer_khr* buffer);

    /// Returns whether any lane needs to hear which events the program has waited for.
    bool tracks_awaited_events() const { return tracks_awaited_events_.load(std::memory_order_relaxed); }
    bool has_lanes() const { return lanes_.load() != nullptr; }

    template <typename Visit>
    void for_each_lane(Visit visit) {
        for (Lane* lane = lanes_.load(std::memory_order_acquire); lane != nullptr; lane = lane->next) {
            visit(*lane);
        }
    }

    /// Reads the finished events of queues that were released while commands still ran.
    void collect_released();
    /// Reads those of the queues that this thread made, since a wait on one may have finished commands of another.
    void collect_own();
    /// Call in a forked child, so that inherited queues still show the properties that were asked for.
    void inherit_from(QueueRegistry& parents);
    void switch_to(Ledger* ledger, const ThreadTags& continuing);

    /// Finishes each queue that may have work, unless only the threads `others` use it. Returns the first error.
    cl_int wait(bool idle_ones_too, const ThreadTags& others);
    /// Marks every queue as finished, without a wait.
    void abandon();

    /// Returns the devices that were given a command since they were last forgotten.
    std::vector<DeviceDescription> used_devices(bool forget);

private:
    static constexpr unsigned cache_bits = 10;
    static constexpr std::size_t cache_ways = 4;

    Lane* search(cl_command_queue queue);
    Lane* adopt(cl_command_queue queue, Fault if_unprofiled);
    void switch_our_flag(Lane& lane);
    const DeviceDescription* description_of(cl_device_id device);
    Lane* spare_lane();
    void retire(Lane& lane, cl_command_queue queue);
    void leave_marker(cl_command_queue queue, const DeviceDescription& device);
    std::vector<cl_event> take_markers();

    std::array<std::atomic<Lane*>, (1U << cache_bits) + cache_ways> cache_{};
    std::atomic<Lane*> lanes_{nullptr};
    std::atomic<bool> hides_profiling_{false};
    std::atomic<bool> tracks_awaited_events_{false};
    std::atomic<bool> waits_expected_{false};
    KernelCatalog& kernels_;
    const ledger::RecordingSettings& settings_;

    std::mutex flag_mutex_; ///< It is held while profiling is switched, and is taken before `mutex_`.
    bool our_flags_are_on_ = true;
    std::map<const DeviceDescription*, bool> keeps_flags_; ///< It is true where switching off last failed.

    std::mutex mutex_;
    Ledger* ledger_ = nullptr;
    std::uint64_t lanes_made_ = 0;
    std::unordered_map<cl_command_queue, Lane*> bound_;
    std::vector<Lane*> retired_;
    std::unordered_map<cl_command_queue, Disguise> disguises_;
    std::unordered_map<const _cl_command_buffer_khr*, std::vector<cl_command_queue>> command_buffers_;
    std::map<cl_device_id, DeviceDescription> devices_;
    std::set<const DeviceDescription*> enqueuing_devices_;
    std::set<DeviceDescription> used_devices_;
    std::vector<cl_event> markers_; ///< Each marks the end of a queue that was released with work left.
};

} // namespace clgauge::detail
