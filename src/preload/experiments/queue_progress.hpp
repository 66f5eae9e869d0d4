// Tells a buffer pool whether the commands that may use a released object can still get in the way of its next use.
#pragma once

#include "opencl/info.hpp"
#include "opencl/recorder.hpp"

namespace clgauge::detail {

/// The caller guards it with a lock.
class QueueProgress {
public:
    /// A later call returns a greater number.
    std::uint64_t now() { return ++clock_; }

    /// Notes that the commands which the queue had been given by `asked` have ended.
    void drained(cl_command_queue queue, std::uint64_t asked) {
        std::uint64_t& latest = drained_[Recorder::instance().queues.find(queue)];
        latest = std::max(latest, asked);
    }

    /// Call it after a queue's release. Nothing more will be heard of the commands that it still had.
    void queue_released() {
        Recorder::instance().queues.for_each_lane(
            [&](Lane& lane) { has_lost_track_ = has_lost_track_ || (lane.queue() == nullptr && !lane.is_idle()); });
    }

    bool has_all_ended_by(std::uint64_t moment) {
        bool has_ended = sees_all_commands();
        Recorder::instance().queues.for_each_lane(
            [&](Lane& lane) { has_ended = has_ended && (lane.is_idle() || drained_[&lane] > moment); });
        return has_ended;
    }

    /// Returns the queue if all commands go through it in order, so that a new one follows every old one. Else null.
    cl_command_queue only_queue() const {
        Recorder& recorder = Recorder::instance();
        cl_command_queue queue = nullptr;
        std::size_t used = 0;
        recorder.queues.for_each_lane([&](Lane& lane) {
            if (lane.used) {
                ++used;
                queue = lane.is_in_order() ? lane.queue() : nullptr;
            }
        });
        return used == 1 && recorder.settings.has_one_queue && sees_all_commands() ? queue : nullptr;
    }

private:
    bool sees_all_commands() const {
        return !has_lost_track_ && !Recorder::instance().has_blind_spot(ledger::blind_spot::hides_commands);
    }

    std::uint64_t clock_ = 0;
    std::map<const Lane*, std::uint64_t> drained_;
    bool has_lost_track_ = false;
};

} // namespace clgauge::detail
