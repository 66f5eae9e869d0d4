// Finds batteries under /sys/class/power_supply.
#include "sensors/sysfs.hpp"

#include <cmath>

namespace clgauge::detail {

FoundRails battery_rails(const Path& sys) {
    FoundRails rails;
    for (const Path& supply : entries_of(sys / "class" / "power_supply")) {
        const bool has_power = path_exists(supply / "power_now");
        if (text_in(supply / "type") != "Battery" || text_in(supply / "scope") == "Device" ||
            (!has_power && !path_exists(supply / "current_now"))) {
            continue;
        }
        const Path file = supply / (has_power ? "power_now" : "current_now");
        const auto watts = has_power ? product_of({file}, 1e-6) : product_of({file, supply / "voltage_now"}, 1e-12);
        const auto read = [status = supply / "status", watts]() -> Rail::Reading {
            const Rail::Reading reading = text_in(status) == "Discharging"
                                              ? watts()
                                              : Unmeasured{1, "the battery is not discharging, so it does not show "
                                                              "what the system draws. Unplug the charger."};
            const double* const value = std::get_if<double>(&reading);
            return value != nullptr ? std::fabs(*value) : reading;
        };
        FoundRail& added =
            rails.emplace_back(sysfs_rail({supply.filename(), Rail::Quantity::watts, std::chrono::seconds{2}},
                                          "battery", {"", Preference::whole_system, "batteries"}, file, read));
        if (text_in(supply / "status") != "Discharging") {
            added.coverage.reset(); // The system does not draw from this battery, so a total does not lack it.
        }
    }
    return rails;
}

} // namespace clgauge::detail
