#include "instruments/frame_timer/slowest_frames.hpp"

#include <algorithm>
#include <tuple>

namespace clgauge::detail {
namespace {

std::uint64_t time_over_usual(const SlowFrame& frame) {
    return frame.stage_ns - std::min(frame.stage_ns, frame.usual_ns);
}

/// One delay often shows in several times, since the host waits for the device and a stage holds its inner stages. So
/// among those that grew about as much as any, a device time counts before a host time, and an inner stage before an
/// outer one.
SlowFrame likeliest_cause(const std::vector<SlowFrame>& causes, SlowFrame if_none) {
    std::uint64_t most = 0;
    for (const SlowFrame& cause : causes) {
        most = std::max(most, time_over_usual(cause));
    }
    if (most == 0) {
        return if_none;
    }
    const auto rank = [&](const SlowFrame& cause) {
        return std::tuple{time_over_usual(cause) >= most - most / 5, cause.part == Subject::stage_device,
                          cause.part == Subject::stage_host, std::count(cause.stage.begin(), cause.stage.end(), '/'),
                          time_over_usual(cause)};
    };
    return *std::max_element(causes.begin(), causes.end(),
                             [&](const SlowFrame& a, const SlowFrame& b) { return rank(a) < rank(b); });
}

} // namespace

SlowestFrames::Entry& SlowestFrames::insert(Entry entry) {
    if (entries_.size() == limit) {
        entries_.pop_back();
    }
    const auto place = std::partition_point(entries_.begin(), entries_.end(),
                                            [&](const Entry& other) { return other.latency >= entry.latency; });
    return *entries_.insert(place, std::move(entry));
}

std::vector<SlowFrame> SlowestFrames::explained(const std::vector<std::string>& names, std::uint64_t first_begin,
                                                const std::function<std::uint64_t(const Part&)>& usual_time) const {
    std::vector<SlowFrame> frames;
    frames.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        SlowFrame frame;
        frame.id = entry.id;
        frame.begin_ns = entry.begin - std::min(entry.begin, first_begin);
        frame.latency_ns = entry.latency;
        std::vector<SlowFrame> causes;
        causes.reserve(entry.parts.size());
        for (const Part& part : entry.parts) {
            causes.push_back({frame.id, frame.begin_ns, frame.latency_ns, names[part.stage], part.subject, part.ns,
                              usual_time(part)});
        }
        frames.push_back(likeliest_cause(causes, std::move(frame)));
    }
    return frames;
}

} // namespace clgauge::detail
