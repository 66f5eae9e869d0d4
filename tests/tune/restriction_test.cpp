// Tests restrictions as users type them.
#include "support/catch.hpp"
#include "tune/replay/restriction.hpp"

#include <fmt/format.h>
#include <random>

using namespace clgauge;
using namespace clgauge::detail;

namespace {

std::vector<Axis> some_axes() {
    return {{"x", {16, 3}},          {"y", {4, 0}},     {"layout", {"rows", "cols"}}, {"pad", {true, false}},
            {"unroll", {"auto", 8}}, {"scale", {0.1F}}, {"block-size", {64}}};
}

/// Evaluates the restriction at each axis's first value, unless `point` says otherwise.
bool allows(const std::string& text, Coordinates point = {}) {
    point.resize(some_axes().size());
    return parse_restriction(text, some_axes())(point);
}

std::string slip_in(const std::string& text) {
    return error_of([&] { parse_restriction(text, some_axes()); });
}

} // namespace

TEST_CASE("a restriction follows C, with real division and the chains of mathematics") {
    const std::string text = GENERATE(
        "x * y <= 256 && (layout == 'rows' || x % 5 == 0)", "1 + 2 * 3 == 7", "x - y - 2 == 10", "x / y / 2 == 2",
        "1 / 2 == .5", "-x % 5 == -1", "x - -y == 2e1", "true || false && false", "layout != \"cols\"", "pad", "!!y",
        "pad + pad == 2", "pad == True", "not x == 4", "x > 1 and not y > 4 or false", "32 <= x*y <= 1024",
        "!(1 <= x <= 8)", "32 > x > y > 3", "x == 16 == 4 * y", "scale == 0.1", "block-size-x == 48", " x\t>\n1 ");
    CAPTURE(text);
    CHECK(allows(text));
    CHECK(!allows("!(" + text + ")"));
}

TEST_CASE("a division by zero leaves the point out, unless a guard comes first") {
    CHECK(!allows("x / y > 0", {0, 1}));
    CHECK(!allows("!(x / y > 0)", {0, 1}));
    CHECK(!allows("x % y != 1", {0, 1}));
    CHECK(!allows("x / y > 0 || true", {0, 1}));
    CHECK(allows("y == 0 || x / y > 9", {0, 1}));
}

TEST_CASE("an axis of text and numbers compares with both, and its text is never a number") {
    CHECK(allows("unroll == 'auto' || unroll > 8"));
    CHECK(allows("unroll != 0"));
    CHECK(!allows("unroll < 8"));
    CHECK(allows("unroll != 'auto' && unroll * 2 == x", {0, 0, 0, 0, 1}));
}

TEST_CASE("a slip in a restriction is refused with its position") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"x > 1 && layuot == 'rows'", "character 10: unknown name 'layuot'. Did you mean 'layout'?"},
        {"layout == rows", "character 11: unknown name 'rows'. As a value of 'layout', it needs quotes"},
        {"x = 4", "character 3: '=' is no operator. Did you mean '=='?"},
        {"(x > 1 & y > 1)", "character 8: '&' is no operator. Did you mean '&&'?"},
        {"layout == 4", "character 8: this compares text with a number"},
        {"x == '16'", "character 3: this compares text with a number"},
        {"layout < 'z'", "character 1: this is text"},
        {"pad && layout", "character 8: this is text"},
        {"x * y", "character 1: this is a value and no condition"},
        {"(x > 1", "character 1: this '(' is never closed"},
        {"x > 1)", "character 6: expected an operator, and found ')'"},
        {"layout == 'µ' x", "character 15: expected an operator"},
        {"layout == 'rows", "character 11: this quote is never closed"},
        {"2x > 1", "character 1: '2x' is no number"},
        {"x >", "character 4: expected a name, a number or '(', and found the end"},
        {"", "character 1: expected a name"},
    }));
    const std::string message = slip_in(text);
    CAPTURE(text, message);
    REQUIRE(contains(message, cause));
    CHECK(message.back() != '.');
}

TEST_CASE("a restriction has at most 1,000 characters, nested 32 deep") {
    CHECK(allows("pad" + std::string(997, ' ')));
    CHECK(contains(slip_in("pad" + std::string(998, ' ')), "the limit is 1,000"));
    std::string chains = "pad";
    for (int depth = 0; depth < 32; ++depth) {
        chains = fmt::format("0 < ({}) < 2", chains);
    }
    CHECK(allows(chains));
    CHECK(contains(slip_in("(" + chains + ")"), "over 32 deep"));
    CHECK(contains(slip_in(std::string(33, '!') + "pad"), "over 32 deep"));
}

TEST_CASE("random restrictions agree with the same expression in C++") {
    std::mt19937 random{7};
    const auto draw = [&] { return static_cast<int>(random() % 13) - 6; };
    for (int round = 0; round < 500; ++round) {
        const int x = draw();
        const int y = draw();
        const int a = draw();
        const int b = draw();
        const std::string text = fmt::format("{0} <= x - y * {1} < 9 || !(x + {0} > y) && x % 3 != {1}", a, b);
        const bool wanted = (a <= x - y * b && x - y * b < 9) || (x + a <= y && x % 3 != b);
        CAPTURE(text, x, y);
        CHECK(parse_restriction(text, {{"x", {x}}, {"y", {99, y}}})({0, 1}) == wanted);
    }
}

TEST_CASE("any run of tokens is a restriction or an Error") {
    std::mt19937 random{7};
    const std::vector<std::string> tokens{"x", "y", "layout", "unroll", "1", ".",  "'",  "(",
                                          ")", "!", "-",      "/",      "<", "==", "&&", " or "};
    for (int round = 0; round < 2000; ++round) {
        std::string text;
        for (auto count = random() % 8; count > 0; --count) {
            text += tokens[random() % tokens.size()];
        }
        CAPTURE(text);
        CHECK_NOTHROW(error_of([&] { allows(text); }));
    }
}
