// Cases whose parameters may be given secrets. Each writes the values that it gets to the file that SEEN names.
#include <clgauge/clgauge.hpp>

#include <cstdlib>
#include <fstream>

namespace {

using clgauge::Test;

void note(const std::string& values) {
    if (const char* const path = std::getenv("SEEN")) {
        std::ofstream{path, std::ios::app} << values << '\n';
    }
}

void stream(Test& test) {
    const auto url = test.get<std::string>("url");
    const auto key = test.get<std::string>("api_key");
    note(url + " " + key);
    test.info("opened " + url);
    test.measure([] {});
    test.expect(std::getenv("REFUSE") == nullptr, "the server refused " + key);
}

void mirror(Test& test) {
    note(test.get<std::string>("url") + " " + test.get<std::string>("mirror"));
    test.measure([] {});
    test.expect(test.get<std::string>("mirror").back() == '2', "refused by " + test.get<std::string>("mirror"));
}

void sort(Test& test) {
    test.measure([] {});
}

} // namespace

CLGAUGE_CASE("Stream", stream).over("url", {"file"}).over("api_key", {"none"});
CLGAUGE_CASE("Mirror", mirror)
    .over("url", {"file"})
    .tune("mirror", {"near", "far2"})
    .where([](const clgauge::Point& point) {
        return (point.get<std::string>("url") + point.get<std::string>("mirror")).find('*') == std::string::npos;
    });
CLGAUGE_CASE("Sort", sort).over("key", {"uint32"}).over("token", {4096}).over("password", {"short"});
