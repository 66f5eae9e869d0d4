// Finds the devices whose timers run at a wrong rate. That takes some launches to show, and voids those too.
#pragma once

#include "record/activity.hpp"

namespace clgauge::detail {

inline std::set<DeviceDescription> devices_with_wrong_timers(const Activity& activity) {
    std::set<DeviceDescription> devices;
    for (const auto& [key, group] : activity.groups) {
        if (group.sum.faults[index_of(Fault::wrong_rate)] != 0) {
            devices.insert(key.first.device);
        }
    }
    return devices;
}

} // namespace clgauge::detail
