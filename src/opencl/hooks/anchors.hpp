// Declares a symbol in each file of hooks, so that a static link keeps the file even if the loader comes first.
#pragma once

namespace clgauge::detail {

struct Anchor {};

namespace anchors {
extern const Anchor events, launches, maps, memory, platforms, programs, queues, transfers;
}

} // namespace clgauge::detail
