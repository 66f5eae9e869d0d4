// The fuzz targets, with a fixed seed and few inputs. `./dev fuzz` runs them for long.
#include "fuzz/mutate.hpp"
#include "fuzz/targets.hpp"
#include "support/catch.hpp"

#include <algorithm>

TEST_CASE("a parser takes damaged input, or refuses it with an Error") {
    for (const fuzz::Target& target : fuzz::targets()) {
        std::mt19937 random{1};
        for (std::size_t round = 0; round < 300; ++round) {
            const std::string& seed = target.seeds[round % target.seeds.size()];
            const bool is_seed = round < target.seeds.size();
            const std::string input = is_seed ? seed : fuzz::mutated(seed, random);
            CAPTURE(target.name, input);
            std::string refusal;
            REQUIRE_NOTHROW(refusal = error_of([&] { target.run(input); }));
            REQUIRE((is_seed ? refusal : "").empty());
        }
    }
}

TEST_CASE("stored numbers that contradict each other or fit no field are refused") {
    const auto [good, bad, cause] = GENERATE(
        table<std::string, const char*, const char*>({{R"("min":900)", R"("min":1400)", "min is over its max"},
                                                      {R"("cold_ns":5000)", R"("cold_ns":-1e308)", "out of range"},
                                                      {R"("calls":6)", R"("calls":-1)", "out of range"},
                                                      {R"("cores":2)", R"("cores":4294967296)", "out of range"}}));
    const auto is_results = [](const fuzz::Target& target) { return target.name == "results"; };
    const fuzz::Target& results = *std::find_if(fuzz::targets().begin(), fuzz::targets().end(), is_results);
    std::string text = results.seeds.back();
    text.replace(text.find(good), good.size(), bad);
    CHECK(contains(error_of([&] { results.run(text); }), cause));
}
