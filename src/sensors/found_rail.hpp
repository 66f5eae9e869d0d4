// Describes a rail that was found, with what is needed to add it to others.
#pragma once

#include "os/steady_time.hpp"
#include "sensors/impossible_reading.hpp"

#include <clgauge/rail.hpp>

#include <filesystem>

namespace clgauge::detail {

/// Of two rails that overlap, the one listed first here counts towards the total.
enum class Preference { whole_board, part, twin, superchip, superchip_part, whole_system, inner_part, unknown };

/// Says how --rails chose a rail.
enum class Pick { none, by_source, by_name };

/// Says what a rail measures, as a path. Two overlap if one's path begins with the other's; "" is the whole machine.
struct Coverage {
    std::string path;
    Preference preference = Preference::unknown;
    std::string peers = {}; ///< Rails with the same word here share the path between them, as two batteries do.
};

struct FoundRail {
    Rail::Description description;
    std::shared_ptr<Rail> rail; ///< It is null if the rail can never be read.
    std::string source;
    std::optional<Coverage> coverage; ///< It is unset for a sensor that turns out not to exist.
    std::string problem = {};         ///< This says why `rail` is null, and what to do about it.
    std::string place = {};           ///< This tells apart rails that have the same name.
    std::string pci = {};             ///< It has the form that `pci_address` writes.
    std::string uuid = {};
    bool is_slow = false; ///< A read takes milliseconds, and the counter steps at exactly its period.
    PowerRange range = {};
    Pick pick = Pick::none;
};

constexpr const char* gpu_asleep =
    "the GPU was suspended, and a read would wake it. Measure only while it works, or write 'on' to its power/control.";

using FoundRails = std::vector<FoundRail>;

// For each of these, `sys` is /sys or the folder that --sysfs names.
FoundRails hwmon_rails(const std::filesystem::path& sys);
FoundRails powercap_rails(const std::filesystem::path& sys);
FoundRails iio_rails(const std::filesystem::path& sys);
FoundRails battery_rails(const std::filesystem::path& sys);
FoundRails nvml_rails();

/// Wraps a user's rail, which keeps its own name and may overlap any other.
FoundRail user_rail(const std::shared_ptr<Rail>& rail);

/// Reads the rail, and turns an exception into `Unmeasured`.
Rail::Reading read_safely(Rail& rail);

} // namespace clgauge::detail
