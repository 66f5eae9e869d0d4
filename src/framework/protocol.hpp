// Defines the lines that a supervisor and its worker exchange.
//
// The worker opens with any number of `warning` lines, then `ready` or `refused`. It answers a request with its results
// and then `done`, or `spent` if it should be replaced. It answers `device` with one line.
#pragma once

#include "framework/plan.hpp"
#include "measure/worker_request.hpp"

namespace clgauge::detail::protocol {

/// This variable holds the channel's descriptor, the number of the call of `Framework::run`, and the parent's id.
constexpr const char* variable = "CLGAUGE_DETAIL_WORKER";
constexpr const char* trace_variable = "CLGAUGE_DETAIL_TRACE";
constexpr std::string_view warning = "warning ";
constexpr std::string_view refused = "refused ";
constexpr std::string_view ready = "ready";
constexpr std::string_view device = "device";
constexpr std::string_view done = "done";
constexpr std::string_view spent = "spent";

std::string request_line(const WorkerRequest& request, const PlannedCase& planned);
/// Returns nothing if this plan has no such case.
std::optional<WorkerRequest> request_of(const std::string& line, const std::vector<PlannedCase>& plan);

std::string device_line(const std::optional<DefaultDevice>& found);
std::optional<DefaultDevice> device_of(const std::string& line);

} // namespace clgauge::detail::protocol
