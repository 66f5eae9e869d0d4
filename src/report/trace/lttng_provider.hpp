// The tracepoints of the provider `clgauge`. LTTng reads this file several times.
// NOLINTBEGIN
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER clgauge
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "report/trace/lttng_provider.hpp"

#if !defined(CLGAUGE_LTTNG_PROVIDER) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define CLGAUGE_LTTNG_PROVIDER

#include "record/sink.hpp"

#include <lttng/tracepoint.h>

// clang-format off
LTTNG_UST_TRACEPOINT_EVENT_CLASS(clgauge, edge,
    LTTNG_UST_TP_ARGS(const char*, name, std::int64_t, frame),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_string(name, name)
        lttng_ust_field_integer(std::int64_t, frame, frame)))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(clgauge, edge, clgauge, region_begin,
    LTTNG_UST_TP_ARGS(const char*, name, std::int64_t, frame))
LTTNG_UST_TRACEPOINT_EVENT_INSTANCE(clgauge, edge, clgauge, region_end,
    LTTNG_UST_TP_ARGS(const char*, name, std::int64_t, frame))

LTTNG_UST_TRACEPOINT_EVENT(clgauge, region,
    LTTNG_UST_TP_ARGS(int, process, const clgauge::detail::RegionEvent*, event),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_string(name, event->name->path.c_str())
        lttng_ust_field_integer(std::int64_t, frame, static_cast<std::int64_t>(event->frame.value_or(UINT64_MAX)))
        lttng_ust_field_integer(int, process, process)
        lttng_ust_field_integer(std::uint32_t, thread, event->thread)
        lttng_ust_field_integer(std::uint64_t, begin_ns, event->from)
        lttng_ust_field_integer(std::uint64_t, end_ns, event->to)))

LTTNG_UST_TRACEPOINT_EVENT(clgauge, command,
    LTTNG_UST_TP_ARGS(int, process, const clgauge::detail::CommandEvent*, event),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_string(name, event->label->name.c_str())
        lttng_ust_field_string(region, event->label->region != nullptr ? event->label->region->path.c_str() : "")
        lttng_ust_field_integer(std::int64_t, frame, static_cast<std::int64_t>(event->frame.value_or(UINT64_MAX)))
        lttng_ust_field_integer(int, process, process)
        lttng_ust_field_integer(std::uint32_t, thread, event->thread)
        lttng_ust_field_integer(std::uint32_t, queue, event->label->queue)
        lttng_ust_field_integer(std::uint64_t, enqueue_ns, event->from)
        lttng_ust_field_integer(std::uint64_t, start_ns, event->execution->start)
        lttng_ust_field_integer(std::uint64_t, duration_ns, event->execution->duration)
        lttng_ust_field_integer(std::uint64_t, error_ns, event->execution->error)))

LTTNG_UST_TRACEPOINT_EVENT(clgauge, power,
    LTTNG_UST_TP_ARGS(const char*, rail, std::uint64_t, time, double, watts),
    LTTNG_UST_TP_FIELDS(
        lttng_ust_field_string(rail, rail)
        lttng_ust_field_integer(std::uint64_t, from_ns, time)
        lttng_ust_field_float(double, watts, watts)))
// clang-format on

#endif

#include <lttng/tracepoint-event.h>
// NOLINTEND
