// Reads the small files of /sys.
#pragma once

#include "sensors/found_rail.hpp"

namespace clgauge::detail {

using Path = std::filesystem::path;

/// Trimmed. Empty if it cannot be read.
std::string text_in(const Path& file);
Rail::Reading number_in(const Path& file);
std::optional<double> known_number_in(const Path& file);

/// The number that a sensor's file holds, with any white space around it.
std::optional<double> parse_reading(std::string_view text);

/// Sorted so that `hwmon2` comes before `hwmon10`. Empty if the folder is missing.
std::vector<Path> entries_of(const Path& folder);
bool is_there(const Path& path);

/// Calls `read` as the rail. If `file` cannot be opened for lack of permission, the rail has that problem instead.
FoundRail sysfs_rail(Rail::Description description, std::string source, Coverage coverage, const Path& file,
                     std::function<Rail::Reading()> read);

/// `scale` times the product of the files' numbers.
std::function<Rail::Reading()> product_of(std::vector<Path> files, double scale);

/// For Jetson's INA3221 channels, whichever driver shows them.
Coverage jetson_coverage(const std::string& label, const std::string& place);

} // namespace clgauge::detail
