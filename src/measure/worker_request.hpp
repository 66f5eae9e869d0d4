// One run of a case, as it is asked of whoever runs it.
#pragma once

#include "device/work_group_limits.hpp"
#include "os/steady_time.hpp"
#include "results/results.hpp"

namespace clgauge::detail {

struct TrialTerms {
    Nanoseconds max_time{};
    std::optional<double> hopeless_ns; ///< a call that takes longer is measured only once
    bool runs_own_passes = false;
};

struct WorkerRequest {
    std::size_t index = 0;                  ///< in the plan
    std::vector<std::uint32_t> choice = {}; ///< for each tunable, the index of its value
    std::optional<TrialTerms> trial = {};
    std::optional<Nanoseconds> timeout = {}; ///< where --timeout gives none
};

struct DefaultDevice {
    std::string name;
    WorkGroupLimits limits;
};

/// Empty if there is none.
std::optional<DefaultDevice> find_default_device();

} // namespace clgauge::detail
