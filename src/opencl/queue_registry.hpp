// Finds the lane of a queue, and follows queues from creation to their last release.
#pragma once

#include "opencl/lane.hpp"

namespace clgauge::detail {

class QueueRegistry {
public:
    using PropertyList = std::vector<cl_queue_properties>;

    /// What the program is shown of a queue, where that is not what the driver has.
    struct Disguise {
        bool hides_flag = false;
        std::optional<PropertyList> asked_for = {};
    };

    QueueRegistry(KernelCatalog& kernels, const ledger::RecordingSettings& orders)
        : kernels_(kernels), orders_(orders) {}

    void created(cl_command_queue queue, Disguise disguise, Fault if_unprofiled);
    void retained(cl_command_queue queue);
    /// Call before the driver hears of it. True for the program's last reference.
    bool releasing(cl_command_queue queue);

    /// Null unless it is in the first place to look.
    Lane* cached(cl_command_queue queue) const {
        Lane* const lane = cache_[slot_of<cache_bits>(queue)].load(std::memory_order_acquire);
        return lane != nullptr && lane->queue() == queue && queue != nullptr ? lane : nullptr;
    }

    /// Null for a queue that is not known.
    Lane* find(cl_command_queue queue) {
        Lane* const lane = cached(queue);
        return lane != nullptr ? lane : search(queue);
    }

    /// Takes in a queue whose creation we did not see. Null if the driver does not know it either.
    Lane* find_or_adopt(cl_command_queue queue) {
        Lane* const lane = find(queue);
        return lane != nullptr ? lane : adopt(queue, Fault::queue_too_old);
    }

    bool hides_profiling() const { return hiding_.load(std::memory_order_relaxed); }
    /// The program may have released the queue.
    Disguise disguise_of(cl_command_queue queue);

    /// Switches the profiling that we added on or off, in every queue whose driver allows that, and in those to come.
    void switch_our_flags(bool on);
    /// Does what clSetCommandQueueProperty would, but a queue that the program stops profiling goes on for us.
    cl_int set_property(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                        cl_command_queue_properties* before);

    void command_buffer_created(const _cl_command_buffer_khr* buffer, std::vector<cl_command_queue> queues);
    /// Returns those that it was made for, or none if that was not seen.
    std::vector<cl_command_queue> queues_of(const _cl_command_buffer_khr* buffer);

    /// Whether any queue needs to hear which events the program has waited for.
    bool polls_carefully() const { return polls_carefully_.load(std::memory_order_relaxed); }
    bool has_lanes() const { return lanes_.load() != nullptr; }

    template <typename Visit>
    void for_each_lane(Visit visit) {
        for (Lane* lane = lanes_.load(std::memory_order_acquire); lane != nullptr; lane = lane->next) {
            visit(*lane);
        }
    }

    /// Collects for queues that were released while commands still ran.
    void sweep();
    /// Collects for the queues that this thread made, as a wait on one may have finished commands of another.
    void collect_own();
    /// In a forked child, so that inherited queues still show what was asked for.
    void inherit_from(QueueRegistry& parents);
    void switch_to(Ledger* ledger, const ThreadTags& going_on);

    /// Flushes and finishes each queue that may have work, but for those of the threads `others`. Gives the first
    /// error.
    cl_int wait(bool idle_ones_too, const ThreadTags& others);
    /// Takes every queue for finished, without a wait.
    void abandon();

    /// Of the queues that were given a command since they were last forgotten.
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
    std::atomic<bool> hiding_{false};
    std::atomic<bool> polls_carefully_{false};
    std::atomic<bool> waits_expected_{false};
    KernelCatalog& kernels_;
    const ledger::RecordingSettings& orders_;

    std::mutex flag_mutex_; ///< held while a queue's profiling is switched, and taken before `mutex_`
    bool our_flags_are_on_ = true;
    std::map<const DeviceDescription*, bool> keeps_flags_; ///< whether the last try to switch one off there failed

    std::mutex mutex_;
    Ledger* ledger_ = nullptr;
    std::uint64_t lanes_made_ = 0;
    std::unordered_map<cl_command_queue, Lane*> bound_;
    std::vector<Lane*> retired_;
    std::unordered_map<cl_command_queue, Disguise> disguises_;
    std::unordered_map<const _cl_command_buffer_khr*, std::vector<cl_command_queue>> command_buffers_;
    std::map<cl_device_id, DeviceDescription> devices_;
    std::set<DeviceDescription> used_devices_;
    std::vector<cl_event> markers_; ///< the ends of queues that were released with work left
};

} // namespace clgauge::detail
