// Runs cases in a worker process, as its supervisor asks.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clgauge::detail {

struct WorkerRole {
    int channel = -1;
    unsigned call = 0;
};

/// Returns nothing unless this process was started as a worker.
std::optional<WorkerRole> worker_role();

[[noreturn]] void serve(const WorkerRole& role, const std::vector<std::string>& arguments);

} // namespace clgauge::detail
