#include "instruments/frame_timer/frame.hpp"

#include <algorithm>

namespace clgauge::detail {

Frame::Stage& Frame::stage(std::uint8_t index) {
    const auto found =
        std::find_if(stages.begin(), stages.end(), [&](const Stage& known) { return known.index == index; });
    return found != stages.end() ? *found : stages.emplace_back(Stage{index, false, {}, {}});
}

std::uint64_t Frame::begin() const {
    std::uint64_t first = never;
    for (const Stage& stage : stages) {
        first = std::min(first, stage.begin());
    }
    return first;
}

std::uint64_t Frame::end() const {
    std::uint64_t last = 0;
    for (const Stage& stage : stages) {
        last = std::max(last, stage.end());
    }
    return last;
}

std::uint64_t Frame::route() const {
    std::uint64_t bits = 0;
    for (const Stage& stage : stages) {
        bits |= stage.leads ? std::uint64_t{1} << stage.index : 0;
    }
    return bits;
}

std::uint64_t Frame::waiting_of(const Stage& stage) const {
    std::uint64_t ready = 0;
    for (const Stage& other : stages) {
        if (other.begin() < stage.begin()) {
            const bool is_around = other.host.to >= stage.host.to && !stage.host.empty();
            ready = std::max(ready, is_around ? other.begin() : other.end());
        }
    }
    const std::uint64_t before = ready != 0 ? stage.begin() - std::min(ready, stage.begin()) : 0;
    if (stage.device.empty()) {
        return before;
    }
    return before + stage.device.from - std::min(std::max(stage.first_enqueue, ready), stage.device.from) +
           stage.later_queued;
}

void Routes::learn(const Frame& frame) {
    const Frame::Stage* first = nullptr;
    const Frame::Stage* last = nullptr;
    for (const Frame::Stage& stage : frame.stages) {
        first = stage.leads && (first == nullptr || stage.begin() < first->begin()) ? &stage : first;
        last = stage.leads && (last == nullptr || stage.end() > last->end()) ? &stage : last;
    }
    if (first != nullptr && last != nullptr && (routes_.size() < 256 || routes_.count(frame.route()) != 0)) {
        Route& route = routes_[frame.route()];
        route = {route.frames + 1, first->index, last->index};
        ++frames_;
    }
}

int Routes::rare_end() const {
    for (const auto& [rare, seen] : routes_) {
        const auto stops_short = [&, rare = rare, last = static_cast<unsigned>(seen.last)](const auto& other) {
            return 20 * other.second.frames >= frames_ && (rare & other.first) == other.first &&
                   (other.first >> last & 1U) == 0;
        };
        if (20 * seen.frames < frames_ && std::any_of(routes_.begin(), routes_.end(), stops_short)) {
            return seen.last;
        }
    }
    return -1;
}

int Routes::missing(std::uint64_t route, int Route::*which) const {
    for (const auto& [fuller, seen] : routes_) {
        const bool is_common = 20 * seen.frames >= frames_;
        if (is_common && (fuller & route) == route && (route >> static_cast<unsigned>(seen.*which) & 1U) == 0) {
            return seen.*which;
        }
    }
    return -1;
}

} // namespace clgauge::detail
