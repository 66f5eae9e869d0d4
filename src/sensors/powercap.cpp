// Finds the zones of RAPL and SCMI under /sys/class/powercap.
#include "os/strings.hpp"
#include "sensors/sysfs.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

struct Package {
    std::string name;
    std::string socket;
    std::string die;
};

/// Returns the die whose counter this is. Some AMD parts show one socket's counter again for each of its dies.
std::string die_of_counter(const std::string& socket, const std::string& die, const Path& counter,
                           std::map<std::string, std::vector<std::pair<std::string, Path>>>& seen) {
    for (const auto& [other_die, other_counter] : seen[socket]) {
        const std::optional<double> before = optional_number_in(other_counter);
        const std::optional<double> own = optional_number_in(counter);
        const std::optional<double> after = optional_number_in(other_counter);
        constexpr double slack_uj = 1e6;
        if (before && own && after && *own >= *before - slack_uj && *own <= *after + slack_uj) {
            return other_die;
        }
    }
    seen[socket].emplace_back(die, counter);
    return die;
}

} // namespace

FoundRails powercap_rails(const Path& sys) {
    std::vector<Path> zones = entries_of(sys / "class" / "powercap");
    // Parents come first, and a zone comes before its mmio twin.
    const auto order = [](const Path& zone) {
        const std::string id = zone.filename();
        return std::pair{id.find("mmio") != std::string::npos, std::count(id.begin(), id.end(), ':')};
    };
    std::stable_sort(zones.begin(), zones.end(), [&](const Path& a, const Path& b) { return order(a) < order(b); });

    FoundRails rails;
    std::map<std::string, Package> packages;
    std::map<std::string, std::vector<std::pair<std::string, Path>>> dies;
    for (const Path& zone : zones) {
        const std::string id = zone.filename();
        const Path counter = zone / "energy_uj";
        std::string name = text_in(zone / "name");
        if (name.empty() || !path_exists(counter)) {
            // A zone may give a power instead. DTPM's comes from a model, and is no reading.
            if (const Path power = zone / "power_uw"; !name.empty() && path_exists(power) && !starts_with(id, "dtpm")) {
                rails.emplace_back(sysfs_rail({name}, "powercap", {}, power, product_of({power}, 1e-6))).place = id;
            }
            continue;
        }
        const bool is_twin = order(zone).first;
        Coverage coverage{"", starts_with(name, "psys") ? Preference::whole_system : Preference::unknown,
                          name.substr(0, 4) == "psys" ? "psys" : ""};
        if (starts_with(name, "package-")) {
            const std::size_t dash = std::min(name.find("-die-"), name.size());
            const std::string socket = "socket " + name.substr(8, dash - 8);
            const std::string die = dash < name.size() ? name.substr(dash + 1) + "/" : "";
            const std::string counted = die.empty() || is_twin ? die : die_of_counter(socket, die, counter, dies);
            packages[id] = {name, socket, counted};
            coverage = {fmt::format("{}/package/{}", socket, counted),
                        is_twin || counted != die ? Preference::twin : Preference::part};
        } else if (const auto parent = packages.find(id.substr(0, id.rfind(':'))); parent != packages.end()) {
            const Package& package = parent->second;
            // DRAM lies below the package in the tree, but is not in its figure.
            coverage = name == "dram" ? Coverage{package.socket + "/dram/" + package.die,
                                                 is_twin ? Preference::twin : Preference::part}
                                      : Coverage{fmt::format("{}/package/{}{}/", package.socket, package.die, name),
                                                 Preference::inner_part};
            name = fmt::format("{}/{}", package.name, name);
        }
        const std::optional<double> range = optional_number_in(zone / "max_energy_range_uj");
        const Rail::Description description{(is_twin ? "mmio/" : "") + name, Rail::Quantity::joules,
                                            std::chrono::milliseconds{1},
                                            range > 0.0 ? std::optional{*range / 1e6} : std::nullopt};
        rails.emplace_back(sysfs_rail(description, "powercap", coverage, counter, product_of({counter}, 1e-6))).place =
            id;
    }
    std::stable_sort(rails.begin(), rails.end(), [](const FoundRail& a, const FoundRail& b) {
        const auto key = [](const FoundRail& rail) {
            return std::pair{starts_with(rail.description.name, "mmio/"), rail.place};
        };
        return key(a) < key(b);
    });
    return rails;
}

} // namespace clgauge::detail
