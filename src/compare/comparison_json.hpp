// Writes and reads a comparison as JSON, in format 1.
#pragma once

#include "compare/comparison.hpp"
#include "results/json.hpp"

namespace clgauge::detail {

std::string comparison_json(const Comparison& comparison);

/// Throws `Error` if the document holds no valid comparison.
Comparison comparison_of(const Document& document);

} // namespace clgauge::detail
