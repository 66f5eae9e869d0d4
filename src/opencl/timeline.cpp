#include "opencl/timeline.hpp"

#include <algorithm>
#include <utility>

namespace clgauge::detail {
namespace {

using ledger::Interval;
using ledger::Timeline;

constexpr auto starts_earlier = [](const Interval& a, const Interval& b) { return a.start < b.start; };

void fold_older_half(Timeline& timeline) {
    constexpr std::uint32_t half = Timeline::capacity / 2;
    std::uint64_t sum = 0;
    for (std::uint32_t i = 0; i < half; ++i) {
        sum += timeline.intervals[i].end - timeline.intervals[i].start;
    }
    timeline.horizon = timeline.intervals[half - 1].end;
    timeline.folded += sum;
    std::copy(timeline.intervals.begin() + half, timeline.intervals.end(), timeline.intervals.begin());
    timeline.size = Timeline::capacity - half;
}

/// Both lists are sorted, and start no earlier than the timeline's last interval.
void append_union(Timeline& timeline, const Interval* a, const Interval* a_end, const Interval* b,
                  const Interval* b_end) {
    const auto take = [&] { return b == b_end || (a != a_end && a->start <= b->start) ? *a++ : *b++; };
    Interval open = take();
    std::uint32_t size = timeline.size;
    const auto close = [&] {
        if (size == Timeline::capacity) {
            fold_older_half(timeline);
            size = timeline.size;
        }
        timeline.intervals[size++] = open;
    };
    while (a != a_end || b != b_end) {
        const Interval next = take();
        if (next.start <= open.end) {
            open.end = std::max(open.end, next.end);
        } else {
            close();
            open = next;
        }
    }
    close();
    timeline.size = size;
}

} // namespace

void place(Timeline& timeline, std::vector<Interval>& batch, std::vector<Interval>& scratch) {
    if (!std::is_sorted(batch.begin(), batch.end(), starts_earlier)) {
        std::sort(batch.begin(), batch.end(), starts_earlier);
    }
    const Interval* const end = batch.data() + batch.size();
    const Interval* const first = std::partition_point(
        std::as_const(batch).data(), end, [&](const Interval& interval) { return interval.start < timeline.horizon; });
    if (first == end) {
        return;
    }
    std::uint64_t sum = 0;
    for (const Interval* interval = first; interval != end; ++interval) {
        sum += interval->end - interval->start;
    }
    timeline.earliest = timeline.size == 0 ? first->start : std::min(timeline.earliest, first->start);

    // Only the tail that the batch reaches into is merged again. With one in-order queue that is nothing.
    Interval* const held = timeline.intervals.data();
    Interval* const tail = std::partition_point(held, held + timeline.size,
                                                [&](const Interval& interval) { return interval.end < first->start; });
    scratch.assign(tail, held + timeline.size);
    timeline.size = static_cast<std::uint32_t>(tail - held);
    append_union(timeline, first, end, scratch.data(), scratch.data() + scratch.size());
    timeline.placed += sum;
}

std::uint64_t busy_time(const Timeline& timeline) {
    // A timeline that is being written may hold intervals twice, so each counts only past those before it.
    std::uint64_t busy = timeline.folded;
    std::uint64_t covered = timeline.horizon;
    for (std::uint32_t i = 0; i < std::min(timeline.size, Timeline::capacity); ++i) {
        const Interval interval = timeline.intervals[i];
        if (interval.end > covered) {
            busy += interval.end - std::max(covered, std::min(interval.start, interval.end));
            covered = interval.end;
        }
    }
    return busy;
}

} // namespace clgauge::detail
