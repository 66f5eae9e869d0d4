// Parses numbers with the signs and thousands separators that spreadsheets write.
#include "tune/replay/cell_number.hpp"

#include "os/strings.hpp"

#include <cmath>

namespace clgauge::detail {
namespace {

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

std::optional<Value> number_in(std::string_view text, std::string_view decimal, std::string_view thousands) {
    std::string plain = !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "−")) ? "-" : "";
    const std::string_view first = take_digits(text);
    plain += first;
    while (take_prefix(text, thousands) || take_prefix(text, "'") || take_blank(text)) {
        const std::string_view group = take_digits(text);
        if (first.empty() || first.size() > 3 || first.front() == '0' || group.size() != 3) {
            return std::nullopt;
        }
        plain += group;
    }
    if (take_prefix(text, decimal)) {
        plain.append(".").append(take_digits(text));
    }
    if (!text.empty() && text.front() != 'e' && text.front() != 'E') {
        return std::nullopt;
    }
    plain += text;
    if (const auto integer = parse_exactly<std::int64_t>(plain)) {
        return Value{*integer};
    }
    if (const auto large = parse_exactly<std::uint64_t>(plain)) {
        return Value{*large};
    }
    if (const auto real = parse_exactly<double>(plain)) {
        const bool whole = std::trunc(*real) == *real && std::fabs(*real) < 0x1p63;
        return whole ? Value{static_cast<std::int64_t>(*real)} : Value{*real};
    }
    return std::nullopt;
}

} // namespace

NumberReadings::NumberReadings(std::string_view cell)
    : by_point(number_in(cell, ".", ",")), by_comma(number_in(cell, ",", ".")) {}

} // namespace clgauge::detail
