// Merges batches of intervals into a timeline, and folds the older half into a sum when it is full.
#include "record/timeline.hpp"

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
    timeline.first_start = timeline.first_start != 0 ? timeline.first_start : timeline.intervals[0].start;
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

/// Handles the usual case, one in-order queue. Returns false, with nothing changed, if intervals overlap or are
/// unsorted.
bool append_disjoint(Timeline& timeline, const std::vector<Interval>& batch) {
    std::uint64_t last_end = timeline.size > 0 ? timeline.intervals[timeline.size - 1].end : timeline.horizon;
    std::uint64_t sum = 0;
    for (const Interval& interval : batch) {
        if (interval.start < last_end) {
            return false;
        }
        last_end = interval.end;
        sum += interval.end - interval.start;
    }
    for (auto next = batch.begin(); next != batch.end();) {
        if (timeline.size == Timeline::capacity) {
            fold_older_half(timeline);
        }
        const auto count = std::min<std::ptrdiff_t>(batch.end() - next, Timeline::capacity - timeline.size);
        std::copy_n(next, count, timeline.intervals.begin() + timeline.size);
        timeline.size += static_cast<std::uint32_t>(count);
        next += count;
    }
    timeline.placed += sum;
    return true;
}

} // namespace

bool place(Timeline& timeline, std::vector<Interval>& batch, std::vector<Interval>& scratch, std::size_t tail_limit) {
    if (batch.empty() || append_disjoint(timeline, batch)) {
        return true;
    }
    // Only the tail that the batch reaches into is merged again.
    Interval* const held = timeline.intervals.data();
    const auto tail_from = [&](std::uint64_t start) {
        return std::partition_point(held, held + timeline.size,
                                    [&](const Interval& interval) { return interval.end < start; });
    };
    if (batch.back().end > timeline.horizon &&
        static_cast<std::size_t>(held + timeline.size - tail_from(batch.front().start)) > tail_limit) {
        return false;
    }
    if (!std::is_sorted(batch.begin(), batch.end(), starts_earlier)) {
        std::sort(batch.begin(), batch.end(), starts_earlier);
    }
    const Interval* const end = batch.data() + batch.size();
    const Interval* const first = std::partition_point(
        std::as_const(batch).data(), end, [&](const Interval& interval) { return interval.start < timeline.horizon; });
    if (first == end) {
        return true;
    }
    std::uint64_t sum = 0;
    for (const Interval* interval = first; interval != end; ++interval) {
        sum += interval->end - interval->start;
    }
    Interval* const tail = tail_from(first->start);
    scratch.assign(tail, held + timeline.size);
    timeline.size = static_cast<std::uint32_t>(tail - held);
    append_union(timeline, first, end, scratch.data(), scratch.data() + scratch.size());
    timeline.placed += sum;
    return true;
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

std::uint64_t span_of(const Timeline& timeline) {
    const std::uint32_t size = std::min(timeline.size, Timeline::capacity);
    if (size == 0) {
        return 0;
    }
    const std::uint64_t start = timeline.first_start != 0 ? timeline.first_start : timeline.intervals[0].start;
    return std::max(start, timeline.intervals[size - 1].end) - start;
}

double queued_share(const Timeline& timeline) {
    const std::uint32_t size = std::min(timeline.size, Timeline::capacity);
    std::uint32_t queued = 0;
    for (std::uint32_t i = 1; i < size; ++i) {
        const Interval interval = timeline.intervals[i];
        queued += interval.start - timeline.intervals[i - 1].end < (interval.end - interval.start) / 4 ? 1U : 0U;
    }
    return size != 0 ? static_cast<double>(queued) / size : 0;
}

} // namespace clgauge::detail
