// Tests the hashes that files store. The expected values are FNV-1a's test vectors.
#include "os/stable_hash.hpp"
#include "record/kernel_hash.hpp"
#include "results/json.hpp"
#include "support/catch.hpp"

using namespace clgauge::detail;

TEST_CASE("the stable hash is FNV-1a") {
    CHECK(StableHash{}.text() == "cbf29ce484222325");
    CHECK(StableHash{}.add("a").text() == "af63dc4c8601ec8c");
    CHECK(StableHash{}.add("foo").add("bar").value() == 0x85944171f73967e8U);
    CHECK(StableHash{}.add("\xff").add({"\0\0\x01", 3}).text() == "6961196491cc682d");
}

TEST_CASE("a result keeps its kernel hash as it was stored") {
    const auto [text, binaries, is_stable] = GENERATE(table<std::string, std::uint64_t, bool>({
        {"fnv:0000000000000001-00000000000000ff", 1, true},
        {"fnv:0000000000000001/f000000000000002-00000000000000ff", 0xf000000000000002, true},
        {"0000000000000001-00000000000000ff", 1, false},
        {"0000000000000001/0000000000000002-00000000000000ff", 2, false},
    }));
    TestResult test{"test"};
    test.kernel_hash = KernelHash{1, binaries, 255, is_stable};
    const std::string line = to_json_line(test);
    CHECK(contains(line, '"' + text + '"'));
    CHECK(kernel_hash_text(from_json_line(line).kernel_hash) == text);
}

TEST_CASE("a text that does not start with a kernel hash is left whole") {
    const std::string_view text = GENERATE("", "fnv:", "0123456789abcdef", "1-2", "0123456789abcdef/-0123456789abcdef");
    std::string_view rest = text;
    CHECK(!take_kernel_hash(rest));
    CHECK(rest.size() == text.size());
}
