// Regions, commands and power as LTTng tracepoints. Without LTTng-UST, no tracepoint is ever enabled.
#pragma once

#include "record/sink.hpp"

#include <clgauge/detail/region_link.hpp>

namespace clgauge::detail::lttng {

// These return whether a tracing session has enabled the tracepoint.
bool wants_commands();
bool wants_region_edges();

/// Makes this process send its own events. Only clgauge::lttng defines this function.
bool start_bridge();

void region_edge(const RegionLink& link, bool begins);
void power(const std::string& rail, std::uint64_t time, double watts);

class Tracepoints : public Sink {
public:
    explicit Tracepoints(int process) : process_(process) {}
    void region(const RegionEvent& event) override;
    void command(const CommandEvent& event) override;

private:
    int process_;
};

} // namespace clgauge::detail::lttng
