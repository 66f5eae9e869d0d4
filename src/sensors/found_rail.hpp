// A rail, with what is needed to add it to others.
#pragma once

#include "os/steady_time.hpp"
#include "sensors/impossible_reading.hpp"

#include <clgauge/rail.hpp>

#include <filesystem>

namespace clgauge::detail {

/// Of two rails that overlap, the one listed first here counts towards the total.
enum class Preference { whole_board, part, twin, superchip, superchip_part, whole_system, inner_part, unknown };

/// How --rails chose a rail.
enum class Pick { none, by_source, by_name };

/// What a rail measures, as a path. Two overlap if one's path begins with the other's; "" is the whole machine.
struct Coverage {
    std::string path;
    Preference preference = Preference::unknown;
    std::string peers = {}; ///< rails with the same word here share the path between them, as two batteries do
};

struct FoundRail {
    Rail::Description description;
    std::shared_ptr<Rail> rail; ///< null if it can never be read
    std::string source;
    std::optional<Coverage> coverage; ///< none for a sensor that turns out not to exist
    std::string problem = {};         ///< why it is null, with the way out
    std::string place = {};           ///< tells apart rails of one name
    std::string pci = {};             ///< as `pci_address` writes it
    std::string uuid = {};
    bool is_slow = false; ///< a read takes milliseconds, and the counter steps at exactly its period
    PowerRange range = {};
    Pick pick = Pick::none;
};

constexpr const char* gpu_asleep =
    "the GPU was suspended, and a read would wake it. Measure only while it works, or write 'on' to its power/control.";

using FoundRails = std::vector<FoundRail>;

// `sys` stands for /sys.
FoundRails hwmon_rails(const std::filesystem::path& sys);
FoundRails powercap_rails(const std::filesystem::path& sys);
FoundRails iio_rails(const std::filesystem::path& sys);
FoundRails battery_rails(const std::filesystem::path& sys);
FoundRails nvml_rails();

/// With the rail's own name, as a user's rail that may overlap any other.
FoundRail own_rail(const std::shared_ptr<Rail>& rail);

/// Turns an exception into `Unmeasured`.
Rail::Reading read_safely(Rail& rail);

} // namespace clgauge::detail
