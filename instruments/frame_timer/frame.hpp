// What is known of one frame, and what its times are. Pure; times are steady ns.
#pragma once

#include "os/steady_time.hpp"

#include <map>
#include <vector>

namespace clgauge::detail {

struct Frame {
    /// Several stretches of time.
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
        std::uint8_t index = 0; ///< under 64
        bool leads = false;     ///< it is not inside another
        Extent host;
        Extent device;
        std::uint64_t first_enqueue = never;
        std::uint64_t later_queued = 0; ///< ns for which commands after the first waited behind other work

        std::uint64_t begin() const { return std::min(host.from, first_enqueue); }
        std::uint64_t end() const { return std::max(host.to, device.to); }
    };

    std::uint64_t id = 0;
    std::uint32_t iteration = 0;
    std::uint32_t commands = 0;
    std::int32_t awaited = 0; ///< commands that have not been heard of
    bool lacks_time = false;
    std::vector<Stage> stages;
    bool may_be_late = false; ///< a frame with its id may have been closed already

    /// What tells a frame that --frame-kernel has marked from a part of one.
    struct Marked {
        std::uint32_t launches = 0;   ///< of that kernel
        std::uint64_t work_items = 0; ///< in those launches
        bool uploads = false;
        bool downloads = false;
    };
    Marked marked = {};

    Stage& stage(std::uint8_t index);
    std::uint64_t begin() const;
    std::uint64_t end() const;

    /// A bit for each stage that leads.
    std::uint64_t route() const;

    /// From the end of the stages before it to its begin, and while its commands were queued behind other work.
    std::uint64_t waiting_of(const Stage& stage) const;
};

/// Learns from many frames which sets of stages are whole. Routes may be alternatives, and a middle stage optional.
class Routes {
public:
    void learn(const Frame& frame);

    /// A stage that ends some common route which holds all of this one. Negative if the route is whole.
    int missing_end(std::uint64_t route) const { return missing(route, &Route::last); }
    /// A stage to which too few frames go on for the others to be called lost. Negative if there is none.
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
