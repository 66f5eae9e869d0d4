// Holds what is known of one frame, and works out its times. All times are in ns of the steady clock.
#pragma once

#include "os/steady_time.hpp"

#include <map>
#include <vector>

namespace clgauge::detail {

struct Frame {
    /// Holds the first start, the last end and the summed duration of several intervals.
    struct Extent {
        std::uint64_t from = never;
        std::uint64_t to = 0;
        std::uint64_t ns = 0;

        bool empty() const { return from == never; }
        void add(std::uint64_t start, std::uint64_t end, std::uint64_t duration) {
            *this = {std::min(from, start), std::max(to, end), ns + duration};
        }
    };

    struct Stage {
        std::uint8_t index = 0; ///< It is under 64, so that a set of stages fits in one word.
        bool leads = false;     ///< The stage is not nested in another.
        Extent host;
        Extent device;
        std::uint64_t first_enqueue = never;
        std::uint64_t later_queued = 0; ///< Commands after the first waited this many ns behind other work.

        std::uint64_t begin() const { return std::min(host.from, first_enqueue); }
        std::uint64_t end() const { return std::max(host.to, device.to); }
    };

    std::uint64_t id = 0;
    std::uint32_t iteration = 0;
    std::uint32_t commands = 0;
    std::int32_t awaited = 0; ///< So many commands were enqueued and have not been reported yet.
    bool lacks_time = false;
    std::vector<Stage> stages;
    bool may_be_late = false; ///< A frame with this id may have been closed already.

    /// Holds what tells a whole frame from a part of one, under --frame-kernel.
    struct Marked {
        std::uint32_t launches = 0;   ///< Only launches of that kernel count.
        std::uint64_t work_items = 0; ///< This is the sum over those launches.
        bool uploads = false;
        bool downloads = false;
    };
    Marked marked = {};

    Stage& stage(std::uint8_t index);
    std::uint64_t begin() const;
    std::uint64_t end() const;

    /// Returns the frame's route, which has a bit for each of its stages that is not nested in another.
    std::uint64_t route() const;

    /// Returns the time between the earlier stages and this one, plus the time that its commands spent in a queue.
    std::uint64_t waiting_of(const Stage& stage) const;
};

/// Learns from many frames which stages a complete frame passes through. There may be several such routes.
class Routes {
public:
    void learn(const Frame& frame);

    /// Returns the last stage of a common route that this one stops short of, or -1 if this one is complete.
    int missing_end(std::uint64_t route) const { return missing(route, &Route::last); }
    /// Returns a last stage that so few frames reach that the others do not count as lost, or -1 if there is none.
    int rare_end() const;
    bool lacks_start(std::uint64_t route) const { return missing(route, &Route::first) >= 0; }

private:
    struct Route {
        std::uint64_t frames = 0;
        int first = 0;
        int last = 0;
    };

    int missing(std::uint64_t route, int Route::*which) const;

    std::map<std::uint64_t, Route> routes_;
    std::uint64_t frames_ = 0;
};

} // namespace clgauge::detail
