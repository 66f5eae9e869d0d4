// The flags that say how to measure, as instruments see them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clgauge {

struct Settings {
    std::optional<std::uint64_t> iterations; ///< otherwise until `precision` is reached or `max_time` spent
    std::optional<std::uint64_t> warmup;     ///< untimed calls; otherwise until the times settle
    double precision = 0.01;                 ///< how far the median's 95% interval may reach, as a share of it
    std::chrono::nanoseconds max_time = std::chrono::seconds{2};
    bool cold = false; ///< empty the caches before each iteration
    std::uint64_t seed = 0;
    std::uint32_t sample = 1;         ///< time about one launch in this many
    std::uint64_t min_iterations = 1; ///< taken even past `max_time`
    std::string device;               ///< an index or a part of a name; empty for a GPU if there is one

    std::optional<std::chrono::nanoseconds> deadline; ///< for a frame's latency
    std::string frame_kernel;                         ///< a launch of it begins a frame; every Nth for `NAME:N`
    std::string last_stage;                           ///< a frame without it is lost; otherwise that is learned

    std::string sysfs = "/sys";
    std::vector<std::string> rails;                     ///< names or sources; empty for all
    std::vector<std::string> rail_files;                ///< each `NAME:UNIT:PATH`
    std::optional<std::chrono::nanoseconds> power_time; ///< how long a body is repeated for energy
};

} // namespace clgauge
