// Describes what is asked of the process that runs a case.
#pragma once

#include "device/work_group_limits.hpp"
#include "os/steady_time.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

struct TrialSettings {
    Nanoseconds max_time{};
    std::optional<double> cutoff_ns; ///< If a call takes longer, the point is measured only once.
    bool runs_own_passes = false;
};

struct WorkerRequest {
    std::size_t index = 0;                  ///< This is the case's place in the plan.
    std::vector<std::uint32_t> choice = {}; ///< This holds the index of each tunable's value.
    std::optional<TrialSettings> trial = {};
    std::optional<Nanoseconds> timeout = {}; ///< It applies only without --timeout.
};

struct DefaultDevice {
    std::string name;
    WorkGroupLimits limits;
};

std::optional<DefaultDevice> find_default_device();

} // namespace clgauge::detail
