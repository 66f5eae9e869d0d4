// Writes sites as JSON and as text, and reads them back.
#pragma once

#include "results/json_building.hpp"
#include "results/json_reading.hpp"

#include <clgauge/details.hpp>

namespace clgauge::detail {

/// Sets the member `sites`, unless there are none.
void set_sites(Json& object, const std::vector<Site>& sites);
/// Reads the member `sites`, which may be missing.
std::vector<Site> sites_of(const StoredJson& object);

/// Returns "camera.py:14", or without a line the function, or else the module.
std::string short_site_text(const Site& site);
/// Returns "src/camera.py:14 in frame", or without a line "frame in libcamera.so".
std::string site_text(const Site& site);

} // namespace clgauge::detail
