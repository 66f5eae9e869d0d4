// Results or a comparison as one web page that works offline. The page draws itself from data when it is opened.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// What the page is handed for one test, as JSON. page/data.js describes both parts.
struct PageCase {
    explicit PageCase(const TestResult& test);

    std::string model;  ///< The tables and the main figures are read when the page opens.
    std::string stored; ///< The whole result, with its samples, is read when the case is shown.
};

std::string results_page(const std::vector<PageCase>& cases, const Context& context, bool complete);

/// Returns the page with `json` as the data that it reads first. The stored results of the cases follow its scripts.
std::string html_page(const std::string& json, const std::vector<PageCase>& cases = {});

} // namespace clgauge::detail
