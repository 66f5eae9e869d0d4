// Parses JSON as Python writes it, with NaN and Infinity, and as Kernel Tuner leaves it when its run is killed.
#pragma once

#include "os/stored_json.hpp"

#include <string_view>

namespace clgauge::detail {

struct PythonJson {
    /// Throws `Error`, naming the file and the cause.
    PythonJson(const std::string& path, std::string_view text);

    StoredJson json;         ///< NaN and Infinity are null.
    bool is_cut_off = false; ///< It is a cache of Kernel Tuner's that has no end, and `json` has its whole entries.
};

} // namespace clgauge::detail
