// Reads the small files of /sys.
#pragma once

#include "sensors/found_rail.hpp"

namespace clgauge::detail {

using Path = std::filesystem::path;

/// Returns the file's trimmed text, which is empty if the file cannot be read.
std::string text_in(const Path& file);
Rail::Reading number_in(const Path& file);
std::optional<double> optional_number_in(const Path& file);

/// Parses the one number that a sensor's file holds, with any white space around it.
std::optional<double> parse_reading(std::string_view text);

/// Lists a folder so that `hwmon2` comes before `hwmon10`. A missing folder has no entries.
std::vector<Path> entries_of(const Path& folder);
bool path_exists(const Path& path);

/// Makes a rail that calls `read`. If `file` cannot be opened for lack of permission, the rail has that problem.
FoundRail sysfs_rail(Rail::Description description, std::string source, Coverage coverage, const Path& file,
                     std::function<Rail::Reading()> read);

/// Returns a function that reads the files' numbers, and multiplies them and `scale`.
std::function<Rail::Reading()> product_of(std::vector<Path> files, double scale);

/// Returns what a channel of a Jetson's INA3221 covers, whichever driver shows it.
Coverage jetson_coverage(const std::string& label, const std::string& place);

} // namespace clgauge::detail
