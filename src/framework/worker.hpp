// The process that runs cases for a supervisor.
//
// They take turns on a channel. The worker opens with any number of `warning` lines, then `ready` or `refused`. For
// each case's index and name it answers with a result, after `spent` if it should be replaced.
#pragma once

#include "framework/plan.hpp"

namespace clgauge::detail {

namespace protocol {
constexpr const char* variable = "CLGAUGE_DETAIL_WORKER"; ///< the channel, the call of Framework::run, the parent
constexpr const char* trace_variable = "CLGAUGE_DETAIL_TRACE";
constexpr std::string_view warning = "warning ";
constexpr std::string_view refused = "refused ";
constexpr std::string_view ready = "ready";
constexpr std::string_view spent = "spent";

std::string order(std::size_t index, const PlannedCase& planned);
} // namespace protocol

struct WorkerRole {
    int channel = -1;
    unsigned call = 0;
};

/// Set if this process was started as a worker.
std::optional<WorkerRole> worker_role();

[[noreturn]] void serve(const WorkerRole& role, const std::vector<std::string>& arguments);

} // namespace clgauge::detail
