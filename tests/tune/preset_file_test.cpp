#include "os/output_file.hpp"
#include "os/temporary_folder.hpp"
#include "support/catch.hpp"

#include <clgauge/presets.hpp>

TEST_CASE("a preset is found by its command, whether masked or not and whatever its secret is") {
    const std::string stored = GENERATE("job '{x}' --token=abc -n 3", "job '{x}' '--token=***' -n 3");
    const clgauge::detail::TemporaryFolder folder;
    const std::string path = folder.path() + "/presets.json";
    clgauge::detail::OutputFile{path}.replace(R"({"format": 1, "presets": [{"case": "job", "sizes": {"command": ")" +
                                              stored + R"("}, "tuned": {"x": 1}}]})");
    const clgauge::Presets presets{path};
    CHECK(presets.find("job", "", {{"command", "job '{x}' --token=abc -n 3"}}));
    CHECK(presets.find("job", "", {{"command", "job '{x}' --token=changed -n 3"}}));
    CHECK_FALSE(presets.find("job", "", {{"command", "job '{x}' --token=abc -n 4"}}));
}

TEST_CASE("a preset is found by the true value of a size that is stored masked") {
    const clgauge::detail::TemporaryFolder folder;
    const std::string path = folder.path() + "/presets.json";
    clgauge::detail::OutputFile{path}.replace(
        R"({"format": 1, "presets": [{"case": "job", "sizes": {"url": "rtsp://me:***@a"}, "tuned": {"x": 1}}]})");
    const clgauge::Presets presets{path};
    CHECK(presets.find("job", "", {{"url", "rtsp://me:hunter2@a"}}));
    CHECK_FALSE(presets.find("job", "", {{"url", "rtsp://me:hunter2@b"}}));
}
