// Draws a test's tables as plain HTML, which a notebook shows even where it runs no script.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

std::string notebook_html(const TestResult& test);
/// Keeps the lines and the spaces of a text.
std::string preformatted_html(const std::string& text);

} // namespace clgauge::detail
