// Finds the rails that the settings ask for.
#pragma once

#include "record/device_description.hpp"
#include "sensors/found_rail.hpp"

#include <clgauge/settings.hpp>

namespace clgauge::detail {

std::vector<std::shared_ptr<Rail>>& registered_rails();

/// Each has a name of its own. Throws `Error` for a wrong --sysfs, --rails or --rail-file.
FoundRails find_rails(const Settings& settings);

/// `NAME:UNIT:PATH`. Throws `Error`.
std::shared_ptr<Rail> parse_rail_file(const std::string& text);

/// Qualifies the names that several rails have.
void make_names_unique(FoundRails& rails);

bool powers(const FoundRail& rail, const DeviceDescription& device);

} // namespace clgauge::detail
