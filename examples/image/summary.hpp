// Writes the CSV of the PENCIL benchmark, which has a test's name and three medians in milliseconds.
#pragma once

#include <clgauge/measurements_map.hpp>

#include <string>

/// Throws if the file cannot be written, or holds something else. An earlier summary stays until the first row.
void start_summary(const std::string& path);

/// `passed` is what `compare` returned. What failed or was not measured is left empty.
void add_to_summary(const std::string& path, const std::string& test,
                    const std::map<std::string, clgauge::MeasurementsMap>& passed);
