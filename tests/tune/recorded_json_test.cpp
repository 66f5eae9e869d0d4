// Tests the reading of Kernel Tuner's caches and of T4 files as recorded spaces.
#include "tune/recorded_files.hpp"

using namespace clgauge;
using namespace clgauge::detail;
using namespace recorded_files;

namespace {

/// Kernel Tuner ends each entry with a comma, and closes the file only when its run is over.
std::string open_cache(const std::string& objective = "time") {
    return R"({"kernel_name": "a \"}", "tune_params_keys": ["y", "x"], "tune_params": {"y": [8, 16], "x": ["a", "NaN"]},
"objective": ")" +
           objective + R"(", "cache": {
"8,a": {"y": 8, "x": "a", "time": 2.5, "times": [2, 3], "GFLOP/s": 40.5, "energy": 0.25, "score": -1.5},
"16,a": {"y": 16, "x": "a", "time": "CompilationFailedConfig", "compile_time": 0.5},
"8,NaN": {"y": 8, "x": "NaN", "time": 1.5, "GFLOP/s": 66.5, "energy": NaN, "score": 0.5},
"16,NaN": {"y": 16.0, "x": "NaN", "time": 0.5, "__error__": "InvalidConfig"},)";
}

std::string closed_cache(const std::string& objective = "time") {
    const std::string text = open_cache(objective);
    return text.substr(0, text.size() - 1) + "}\n}";
}

std::string t4_result(int x, const std::string& value, const std::string& unit = "",
                      const std::string& invalidity = "correct") {
    return R"({"configuration": {"x": )" + std::to_string(x) + R"(}, "times": {"runtimes": [99]}, "invalidity": ")" +
           invalidity + R"(", "correctness": 1, "objectives": ["time"], "measurements": [{"name": "time", "value": )" +
           value + R"(, "unit": ")" + unit + R"("}]})";
}

std::string t4_file(const std::vector<std::string>& results) {
    std::string list;
    for (const std::string& result : results) {
        list += (list.empty() ? "" : ",") + result;
    }
    return R"({"metadata": {"timeunit": "microseconds"}, "results": [)" + list + "]}";
}

} // namespace

TEST_CASE("a cache of Kernel Tuner has its parameters in order, its times in ms and its kinds of failure") {
    CHECK(winner_of(closed_cache()) == "time=1.5 at y=8 x=NaN");
    const RecordedSpace recorded = space_of("\uFEFF" + closed_cache());
    CHECK(recorded.unit == "ms");
    CHECK(recorded.space.axes[0].values == std::vector<Value>{8, 16});
    CHECK(recorded.trial_at({1, 1}).invalidity == Invalidity::compile);
    CHECK(recorded.trial_at({1, 0}).invalidity == Invalidity::constraints);
    CHECK(recorded.remarks.empty());
    const char* const early =
        R"({"tune_params_keys": ["x"], "cache": {"1": {"x": 1, "time": 1e20}, "2": {"x": 2, "time": 3}}})";
    CHECK(!space_of(early).values.at({0}));
}

TEST_CASE("a cache that was cut off anywhere has its whole entries") {
    const std::string text = open_cache();
    CHECK(space_of(text).values == space_of(closed_cache()).values);
    CHECK(contains(space_of(text).description(), "never closed, and ends after 4 whole points"));
    for (std::size_t size = text.find("\"16,NaN\""); size < text.size() - 1; ++size) {
        CAPTURE(size);
        CHECK(space_of(text.substr(0, size)).values.size() == 3);
    }
    CHECK(contains(refusal_of(text.substr(0, text.find("\"8,a\""))), "it holds no point"));
    CHECK(contains(refusal_of(text.substr(0, text.find("\"cache\""))), "it is truncated"));
}

TEST_CASE("the objective is the file's or the flag's, and its direction is never guessed") {
    CHECK(winner_of(closed_cache("GFLOP/s")) == "GFLOP/s=66.5 at y=8 x=NaN");
    CHECK(winner_of(closed_cache(), "gflop/s") == "GFLOP/s=66.5 at y=8 x=NaN");
    CHECK(winner_of(closed_cache(), "energy") == "energy=0.25 at y=8 x=a");
    CHECK(contains(refusal_of(closed_cache("score")), "--objective='min:score' or --objective='max:score'"));
    CHECK(winner_of(closed_cache(), "max:score") == "score=0.5 at y=8 x=NaN");
    CHECK(contains(refusal_of(closed_cache(), "min:score"), "the entry '8,a' has -1.5 for 'score'"));
    CHECK(contains(refusal_of(closed_cache(), "y"), "'y' is a parameter"));
    CHECK(contains(refusal_of(closed_cache(), "watts"), "It has 'GFLOP/s', 'energy', 'score' and 'time'"));
}

TEST_CASE("a T4 file's failed points never win, and its times come to one unit") {
    const std::string text =
        t4_file({t4_result(1, "900.5"), t4_result(2, "1.5", "miliseconds"), t4_result(3, "[1000, 3000]"),
                 t4_result(4, "5", "", "correctness"), t4_result(5, "\"RuntimeFailedConfig\""), t4_result(6, "0")});
    CHECK(winner_of(text) == "time=900.5 at x=1");
    const RecordedSpace recorded = space_of(text);
    CHECK(recorded.unit == "µs");
    CHECK(recorded.values.at({1}) == 1500.0);
    CHECK(recorded.values.at({2}) == 2000.0);
    CHECK(recorded.trial_at({3}).invalidity == Invalidity::correctness);
    CHECK(recorded.trial_at({4}).invalidity == Invalidity::runtime);
    CHECK(!recorded.values.at({5}));
}

TEST_CASE("a point that a T4 file has again counts by its median, unless it failed once") {
    const std::string text = t4_file({t4_result(1, "9"), t4_result(1, "1"), t4_result(1, "3.5"), t4_result(2, "2"),
                                      t4_result(2, "2", "", "timeout")});
    CHECK(winner_of(text) == "time=3.5 at x=1");
    CHECK(contains(space_of(text).description(), "5 results of 2 points"));
}

TEST_CASE("T4 without measurements goes by its runtimes, and BAT's results by their objective") {
    CHECK(winner_of(R"({"results": [{"configuration": {"x": "16"}, "times": {"runtimes": [2, 3]}, "correctness": 1},
                                    {"configuration": {"x": 8}, "times": {"runtimes": [1]}, "correctness": 0}]})") ==
          "time=2.5 at x=16");
    CHECK(winner_of(R"([{"config": {"x": 1}, "validity": "Correct", "objective": 0.5},
                        {"config": {"x": 2}, "validity": "KnownConstraintsViolated", "objective": 10000}])",
                    "max:objective") == "objective=0.5 at x=1");
}

TEST_CASE("JSON that is no recorded space is refused with the cause") {
    std::string many = R"({"results": [{"configuration": {"p": 1)";
    for (int i = 0; i < 64; ++i) {
        many += ", \"p" + std::to_string(i) + "\": 1";
    }
    const std::string one = t4_file({t4_result(1, "2")});
    const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
        {R"({"format": 1, "tests": {}})", "one of clgauge's own files"},
        {R"({"Metadata": {}, "Results": []})", "JSON_T4"},
        {R"({"results": [{"command": "a"}]})", "neither a cache of Kernel Tuner"},
        {R"({"results": []})", "it holds no point"},
        {R"({"results": [1,]})", "it is not JSON"},
        {R"({"tune_params_keys": [1], "cache": {}})", "it is damaged"},
        {R"({"tune_params_keys": ["x"], "cache": {"1": 5}})", "the entry '1' lacks the parameter 'x'"},
        {R"([{"test": "a", "configuration": {}}, {"test": "b", "configuration": {}}])", "several tests"},
        {R"([{"configuration": {"x": 1}, "objectives": ["time", "energy"], "times": {"runtimes": [1]}}])",
         "'energy' and 'time'. Say which with --objective"},
        {one.substr(0, one.size() - 2), "it is truncated"},
        {t4_file({t4_result(1, "2", "ms"), t4_result(2, "3", "J")}), "result 2 has 'time' in 'J'"},
        {t4_file({t4_result(1, "2", "", "compile")}), "no point both worked"},
        {many + "}}]}", "65 parameters"},
        {std::string(33, '[') + std::string(33, ']'), "nested over 32 deep"},
    }));
    const std::string message = refusal_of(text);
    CAPTURE(text, message);
    CHECK(contains(message, cause));
}
