#include "report/html.hpp"

#include <fmt/format.h>
#include <string_view>

namespace clgauge::detail {

// cmake/page.cmake makes these from src/results/page.
std::string_view page_before_data();
std::string_view page_after_data();

namespace {

/// Only a '<' can end a script element. JSON has it only in strings, where the escape means the same.
void append_inert(std::string& page, std::string_view json) {
    for (std::size_t place = json.find('<'); place != std::string_view::npos; place = json.find('<')) {
        page.append(json.substr(0, place)).append("\\u003c");
        json.remove_prefix(place + 1);
    }
    page.append(json);
}

} // namespace

std::string html_page(const std::string& json_document) {
    // Nothing else in our documents is spelled so: a string has its quotes escaped, and no key of a user's holds a
    // list.
    constexpr std::string_view raw_key = R"(,"raw":)";
    const std::string raw_opening = fmt::format("{}[", raw_key);

    std::string page{page_before_data()};
    std::string samples;
    std::string_view rest = json_document;
    for (std::size_t index = 0, place = 0; (place = rest.find(raw_opening)) != std::string_view::npos; ++index) {
        append_inert(page, rest.substr(0, place));
        rest.remove_prefix(place + raw_key.size());
        const std::string_view list = rest.substr(0, rest.find(']') + 1);
        rest.remove_prefix(list.size());
        page += fmt::format(R"(,"raw_id":"raw-{}")", index);
        samples.append(fmt::format(R"(<script id="raw-{}" type="application/json">)", index));
        samples.append(list).append("</script>\n");
    }
    append_inert(page, rest);

    // The samples are most of the page. Behind the scripts, they load while it is already in use.
    const std::size_t body_end = page_after_data().rfind("</body>");
    return page.append(page_after_data().substr(0, body_end))
        .append(samples)
        .append(page_after_data().substr(body_end));
}

} // namespace clgauge::detail
