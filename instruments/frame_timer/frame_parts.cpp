#include "instruments/frame_timer/frame_parts.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

/// This allows for four filters with four planes each. What recurs more rarely is not taken for a part of a frame.
constexpr std::size_t most_parts = 16;

std::size_t changes_after(const std::vector<std::uint64_t>& values, std::size_t distance) {
    std::size_t changes = 0;
    for (std::size_t i = distance; i < values.size(); ++i) {
        changes += values[i] != values[i - distance] ? 1U : 0U;
    }
    return changes;
}

/// Returns the shortest period with which the values repeat, apart from a few slips, or 1 if there is none.
std::size_t period_of(const std::vector<std::uint64_t>& values) {
    const std::size_t changes = changes_after(values, 1);
    for (std::size_t period = 2; period <= most_parts && 2 * period <= values.size() + 2; ++period) {
        if (changes >= 2 && changes * period >= values.size() && 10 * changes_after(values, period) <= changes) {
            return period;
        }
    }
    return 1;
}

} // namespace

void add_marked_command(Frame::Marked& frame, const CommandLabel& command, const FrameMarker& marker) {
    frame.uploads = frame.uploads || command.kind == CommandKind::write;
    frame.downloads = frame.downloads || command.kind == CommandKind::read || command.kind == CommandKind::map;
    if (command.kind == CommandKind::kernel && command.name == marker.kernel()) {
        std::uint64_t work_items = 1;
        for (const std::uint64_t size : command.shape.global) {
            work_items *= std::max<std::uint64_t>(size, 1);
        }
        ++frame.launches;
        frame.work_items += work_items;
    }
}

std::size_t parts_per_frame(const std::vector<const Frame*>& in_order) {
    std::vector<std::uint64_t> sizes;
    std::vector<std::uint64_t> transfers;
    std::size_t uploads = 0;
    std::size_t downloads = 0;
    // The first frame is skipped since its uploads count as set-up, and the last since it may hold the tear-down.
    for (std::size_t i = 1; i + 1 < in_order.size(); ++i) {
        if (const Frame::Marked& frame = in_order[i]->marked; in_order[i]->awaited == 0) {
            sizes.push_back(frame.work_items);
            transfers.push_back((frame.uploads ? 1U : 0U) | (frame.downloads ? 2U : 0U));
            uploads += frame.uploads ? 1U : 0U;
            downloads += frame.downloads ? 1U : 0U;
        }
    }
    // A launch that has an input of its own, or a result of its own, is a frame even if the other is missing at times.
    const bool shares_transfers = 4 * std::max(uploads, downloads) <= 3 * transfers.size();
    return std::max(period_of(sizes), shares_transfers ? period_of(transfers) : 1);
}

} // namespace clgauge::detail
