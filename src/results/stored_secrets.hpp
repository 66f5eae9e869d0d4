// Masks the secrets that a stored file holds, as it is read, so that no writer passes them on.
#pragma once

#include "os/stored_json.hpp"

namespace clgauge::detail {

/// Takes results, a comparison, presets or a tuning log. What is damaged is left for its reader to refuse.
/// `test_names` are the keys of its tests, and change with them.
void mask_stored_secrets(StoredJson& document, std::vector<std::string>& test_names);

} // namespace clgauge::detail
