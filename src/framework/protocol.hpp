// What a supervisor and its worker say to each other, a line at a time.
//
// The worker opens with any number of `warning` lines, then `ready` or `refused`. It answers an order with its results
// and then `done`, or `spent` if it should be replaced. It answers `device` with one line.
#pragma once

#include "framework/plan.hpp"
#include "measure/worker_request.hpp"

namespace clgauge::detail::protocol {

constexpr const char* variable = "CLGAUGE_DETAIL_WORKER"; ///< the channel, the call of Framework::run, the parent
constexpr const char* trace_variable = "CLGAUGE_DETAIL_TRACE";
constexpr std::string_view warning = "warning ";
constexpr std::string_view refused = "refused ";
constexpr std::string_view ready = "ready";
constexpr std::string_view device = "device";
constexpr std::string_view done = "done";
constexpr std::string_view spent = "spent";

std::string request_line(const WorkerRequest& request, const PlannedCase& planned);
/// Empty if this plan has no such case.
std::optional<WorkerRequest> request_of(const std::string& line, const std::vector<PlannedCase>& plan);

std::string device_line(const std::optional<DefaultDevice>& found);
std::optional<DefaultDevice> device_of(const std::string& line);

} // namespace clgauge::detail::protocol
