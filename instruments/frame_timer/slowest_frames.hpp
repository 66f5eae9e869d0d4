// Keeps the slowest frames, and works out which stage made each of them slow.
#pragma once

#include <clgauge/details.hpp>

#include <functional>

namespace clgauge::detail {

class SlowestFrames {
public:
    static constexpr std::size_t limit = 10;

    /// Holds the host, device or waiting time of one stage in one frame.
    struct Part {
        std::size_t stage = 0;
        Subject subject = Subject::other;
        std::uint64_t ns = 0;
    };
    struct Entry {
        std::uint64_t id = 0;
        std::uint64_t begin = 0;
        std::uint64_t latency = 0;
        std::vector<Part> parts = {};
    };

    /// Makes room for the frame if it is among the slowest so far. Returns the list for its parts then, and else null.
    std::vector<Part>* admit(std::uint64_t id, std::uint64_t begin, std::uint64_t latency) {
        return entries_.size() < limit || latency > entries_.back().latency ? &insert({id, begin, latency}).parts
                                                                            : nullptr;
    }

    /// Returns the frames, with the slowest first. `usual_time` says how long a part takes in other frames.
    std::vector<SlowFrame> explained(const std::vector<std::string>& names, std::uint64_t first_begin,
                                     const std::function<std::uint64_t(const Part&)>& usual_time) const;

private:
    Entry& insert(Entry entry);

    std::vector<Entry> entries_;
};

} // namespace clgauge::detail
