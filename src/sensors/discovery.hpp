// Finds the rails that the settings ask for.
#pragma once

#include "record/device_description.hpp"
#include "sensors/found_rail.hpp"

#include <clgauge/settings.hpp>

namespace clgauge::detail {

std::vector<std::shared_ptr<Rail>>& registered_rails();

/// Returns rails with unique names. Throws `Error` for a wrong --sysfs, --rails or --rail-file.
FoundRails find_rails(const Settings& settings);

struct RailFileFields {
    std::string name;
    std::string unit;
    std::string path;
};

/// Splits `NAME:UNIT:PATH`, whose path may have colons. All fields are empty if the text has fewer than two.
RailFileFields split_rail_file(const std::string& text);

/// Parses `NAME:UNIT:PATH`. Throws `Error`.
std::shared_ptr<Rail> parse_rail_file(const std::string& text);

/// Adds a place or a number to each name that several rails share.
void make_names_unique(FoundRails& rails);

bool powers(const FoundRail& rail, const DeviceDescription& device);

} // namespace clgauge::detail
