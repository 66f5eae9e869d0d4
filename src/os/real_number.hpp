// Reads a floating-point number as `std::from_chars` does, which libc++ lacks before version 20.
#pragma once

#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>

namespace clgauge::detail {

inline std::from_chars_result read_real(std::string_view text, double& value) {
    static const locale_t classic = newlocale(LC_ALL_MASK, "C", nullptr); // The program's own may have a decimal comma.
    // Unlike from_chars, strtod would take hexadecimal, and leading blanks or a plus sign.
    const std::string decimal{text.substr(0, text.find_first_of("xX \t\n\v\f\r"))};
    char* stop = nullptr;
    errno = 0;
    const double number = strtod_l(decimal.c_str(), &stop, classic);
    if (stop == decimal.c_str() || decimal[0] == '+') {
        return {text.data(), std::errc::invalid_argument};
    }
    const char* const end = text.data() + (stop - decimal.c_str());
    if (errno == ERANGE && (number == 0 || std::isinf(number))) {
        return {end, std::errc::result_out_of_range};
    }
    value = number;
    return {end, std::errc{}};
}

} // namespace clgauge::detail
