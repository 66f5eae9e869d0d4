#include "report/trace/lttng.hpp"

#include "record/region_names.hpp"

#ifdef CLGAUGE_WITH_LTTNG
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "report/trace/lttng_provider.hpp"
#else
#define lttng_ust_tracepoint_enabled(provider, name) false
#define lttng_ust_tracepoint(provider, name, ...) static_cast<void>(std::make_tuple(__VA_ARGS__))
#endif

namespace clgauge::detail::lttng {

#ifdef CLGAUGE_LTTNG_BRIDGE
// The bridge starts in this file, so that the tracepoints' own constructors run first. The linker is told to keep it.
extern "C" const bool clgauge_lttng_bridge;
const bool clgauge_lttng_bridge = start_bridge();
#endif

bool wants_commands() {
    return lttng_ust_tracepoint_enabled(clgauge, command);
}

bool wants_region_edges() {
    const bool wants_begins = lttng_ust_tracepoint_enabled(clgauge, region_begin);
    return wants_begins || lttng_ust_tracepoint_enabled(clgauge, region_end);
}

void region_edge(const RegionLink& link, bool begins) {
    const std::string path = full_path_of(link);
    const auto frame = static_cast<std::int64_t>(frame_of(&link));
    if (begins) {
        lttng_ust_tracepoint(clgauge, region_begin, path.c_str(), frame);
        return;
    }
    lttng_ust_tracepoint(clgauge, region_end, path.c_str(), frame);
}

void power(const std::string& rail, std::uint64_t time, double watts) {
    lttng_ust_tracepoint(clgauge, power, rail.c_str(), time, watts);
}

void Tracepoints::region(const RegionEvent& event) {
    lttng_ust_tracepoint(clgauge, region, process_, &event);
}

void Tracepoints::command(const CommandEvent& event) {
    if (event.execution) {
        lttng_ust_tracepoint(clgauge, command, process_, &event);
    }
}

} // namespace clgauge::detail::lttng
