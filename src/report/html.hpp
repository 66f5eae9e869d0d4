// Results or a comparison as one web page that works offline.
#pragma once

#include <string>

namespace clgauge::detail {

/// The page holds the document as inert data, and draws itself from that when it is opened.
std::string html_page(const std::string& json_document);

} // namespace clgauge::detail
