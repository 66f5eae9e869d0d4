// Finds the lane of a queue, and follows queues from creation to their last release.
#pragma once

#include "opencl/lane.hpp"

namespace clgauge::detail {

class QueueRegistry {
public:
    using PropertyList = std::vector<cl_queue_properties>;

    QueueRegistry(KernelCatalog& kernels, const ledger::Orders& orders) : kernels_(kernels), orders_(orders) {}

    /// `asked_for` is given if the queue profiles only because we added that.
    void created(cl_command_queue queue, std::optional<PropertyList> asked_for, Fault if_unprofiled);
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
    /// The properties that the program asked for, if we added profiling to them. It may have released the queue.
    std::optional<PropertyList> asked_for(cl_command_queue queue);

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
    void switch_to(Ledger* ledger);

    /// Flushes and finishes each queue that may have work. Gives the first error.
    cl_int wait(bool idle_ones_too);
    /// Takes every queue for finished, without a wait.
    void abandon();

    /// Of the queues that were given a command since they were last forgotten.
    std::vector<DeviceDescription> used_devices(bool forget);

private:
    static constexpr unsigned cache_bits = 10;
    static constexpr std::size_t cache_ways = 4;

    Lane* search(cl_command_queue queue);
    Lane* adopt(cl_command_queue queue, Fault if_unprofiled);
    const DeviceDescription* description_of(cl_device_id device);
    Lane* spare_lane();
    void retire(Lane& lane, cl_command_queue queue);
    void leave_marker(cl_command_queue queue, const DeviceDescription& device);
    std::vector<cl_event> take_markers();

    std::array<std::atomic<Lane*>, (1U << cache_bits) + cache_ways> cache_{};
    std::atomic<Lane*> lanes_{nullptr};
    std::atomic<bool> hiding_{false};
    std::atomic<bool> waits_expected_{false};
    KernelCatalog& kernels_;
    const ledger::Orders& orders_;

    std::mutex mutex_;
    Ledger* ledger_ = nullptr;
    std::uint64_t lanes_made_ = 0;
    std::unordered_map<cl_command_queue, Lane*> bound_;
    std::vector<Lane*> retired_;
    std::unordered_map<cl_command_queue, PropertyList> asked_for_;
    std::map<cl_device_id, DeviceDescription> devices_;
    std::set<DeviceDescription> used_devices_;
    std::vector<cl_event> markers_; ///< the ends of queues that were released with work left
};

} // namespace clgauge::detail
