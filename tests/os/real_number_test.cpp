// Tests which texts count as a floating-point number.
#include "os/strings.hpp"
#include "support/catch.hpp"

#include <limits>

TEST_CASE("a real number is read only if all of the text is one, in decimal and in range") {
    using clgauge::detail::parse_exactly;
    CHECK(parse_exactly<double>("-1.5e+3") == -1500);
    CHECK(parse_exactly<double>(".1") == 0.1);
    CHECK(parse_exactly<double>("5e-324") == std::numeric_limits<double>::denorm_min());
    CHECK(parse_exactly<double>("inf") == std::numeric_limits<double>::infinity());
    CHECK(parse_exactly<double>(std::string_view{"125", 2}) == 12);
    for (const char* text : {"", "+1", " 1", "1 ", "0x10", "1,5", "1e", "-", "1e999", "1e-999"}) {
        INFO(text);
        CHECK_FALSE(parse_exactly<double>(text).has_value());
    }
}
