// Tells the files that clgauge wrote from those of others.
#pragma once

#include "report/formats.hpp"

namespace clgauge::detail {

/// Returns whether nothing of anyone else's is lost if the file is replaced: it is missing, empty, or one that clgauge
/// wrote in that format. `Format::none` stands for a trace.
bool is_empty_or_ours(const std::string& path, Format format);

/// Turns `x.json` into `x.tag.json`.
std::string path_with_tag(const std::string& path, const std::string& tag);

} // namespace clgauge::detail
