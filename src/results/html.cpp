#include "results/html.hpp"

#include <string_view>

namespace clgauge::detail {

// cmake/page.cmake makes these from src/results/page.
std::string_view page_before_data();
std::string_view page_after_data();

std::string html_page(const std::string& json_document) {
    std::string page;
    page.reserve(page_before_data().size() + json_document.size() + page_after_data().size());
    page += page_before_data();
    // Only a '<' can end a script element. JSON has it only in strings, where the escape means the same.
    std::string_view rest = json_document;
    for (std::size_t place = rest.find('<'); place != std::string_view::npos; place = rest.find('<')) {
        page.append(rest.substr(0, place)).append("\\u003c");
        rest.remove_prefix(place + 1);
    }
    page.append(rest).append(page_after_data());
    return page;
}

} // namespace clgauge::detail
