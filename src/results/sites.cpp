// Gives a site its stored and its shown forms.
#include "results/sites.hpp"

namespace clgauge::detail {

void set_sites(Json& object, const std::vector<Site>& sites) {
    for (const Site& site : sites) {
        Json json = Json::object();
        set_known(json, "function", site.function);
        set_known(json, "file", site.file);
        set_known(json, "line", site.line);
        set_known(json, "module", site.module);
        set_known(json, "calls", site.calls);
        object["sites"].push_back(std::move(json));
    }
}

std::vector<Site> sites_of(const StoredJson& object) {
    std::vector<Site> sites;
    for (const StoredJson& json : member(object, "sites")) {
        sites.push_back({json.value("function", ""), json.value("file", ""), known<std::uint32_t>(json, "line"),
                         json.value("module", ""), known<std::uint64_t>(json, "calls")});
    }
    return sites;
}

std::string short_site_text(const Site& site) {
    const std::string file = site.file.substr(site.file.rfind('/') + 1);
    return site.line                ? file + ":" + std::to_string(*site.line)
           : !site.function.empty() ? site.function
           : !file.empty()          ? file
                                    : site.module;
}

std::string site_text(const Site& site) {
    const std::string& place = site.file.empty() ? site.module : site.file;
    const std::string first = site.line ? place + ":" + std::to_string(*site.line) : site.function;
    const std::string& second = site.line ? site.function : place;
    return first + (first.empty() || second.empty() ? "" : " in ") + second;
}

} // namespace clgauge::detail
