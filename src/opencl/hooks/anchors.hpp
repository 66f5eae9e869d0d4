// One symbol in each file of hooks. If the loader comes first on a link line, nothing else pulls those files out of the
// static library.
#pragma once

namespace clgauge::detail {

struct Anchor {};

namespace anchors {
extern const Anchor events, launches, maps, memory, platforms, programs, queues, transfers;
}

} // namespace clgauge::detail
