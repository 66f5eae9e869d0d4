// Tells whether the launches of a --frame-kernel begin frames, or only parts of frames, such as their planes.
#pragma once

#include "instruments/frame_timer/frame.hpp"
#include "record/frame_marker.hpp"
#include "record/sink.hpp"

namespace clgauge::detail {

void add_marked_command(Frame::Marked& frame, const CommandLabel& command, const FrameMarker& marker);

/// Returns the length of the regular groups in which these frames come, or 1 if each stands by itself. A group shows
/// in launches of unlike sizes, or in data that goes to the device and comes back only once a group.
std::size_t parts_per_frame(const std::vector<const Frame*>& in_order);

} // namespace clgauge::detail
