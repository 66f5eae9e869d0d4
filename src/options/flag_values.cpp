#include "options/flag_values.hpp"

#include "os/strings.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {
namespace {

/// Returns the number times its unit's factor, or nothing if it is negative or the unit is unknown.
std::optional<double> in_units(std::string_view text,
                               std::initializer_list<std::pair<std::string_view, double>> units) {
    const std::string lower = lower_case(trimmed(text));
    const std::size_t digits = lower.find_last_of("0123456789.") + 1;
    const auto number = parse_exactly<double>(std::string_view{lower}.substr(0, digits));
    for (const auto& [unit, factor] : units) {
        if (number && *number >= 0 && trimmed(std::string_view{lower}.substr(digits)) == unit) {
            return *number * factor;
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string> split_list(std::string_view text, char separator) {
    std::vector<std::string> items;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (const std::string_view item = trimmed(text.substr(start, end - start)); !item.empty()) {
            items.emplace_back(item);
        }
        start = end + 1;
    }
    return items;
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
    const auto count = parse_exactly<std::uint64_t>(trimmed(text));
    if (!count || *count < least || *count > most) {
        throw Error{fmt::format("'{}' is not a whole number from {} to {}", text, least, most)};
    }
    return *count;
}

Nanoseconds parse_duration(std::string_view text) {
    constexpr double year = 365 * 24 * 3600e9;
    const std::optional<double> ns = in_units(text, {{"", 1e9},
                                                     {"s", 1e9},
                                                     {"ms", 1e6},
                                                     {"ns", 1},
                                                     {"us", 1e3},
                                                     {"µs", 1e3},
                                                     {"m", 60e9},
                                                     {"min", 60e9},
                                                     {"h", 3600e9}});
    if (!ns || *ns > year) {
        throw Error{fmt::format("'{}' is not a time of up to a year, such as 2, 0.5s, 500ms or 10m", text)};
    }
    return Nanoseconds{std::llround(*ns)};
}

std::uint64_t parse_size(std::string_view text) {
    const std::optional<double> bytes = in_units(text, {{"", 1},
                                                        {"b", 1},
                                                        {"k", 1e3},
                                                        {"kb", 1e3},
                                                        {"m", 1e6},
                                                        {"mb", 1e6},
                                                        {"g", 1e9},
                                                        {"gb", 1e9},
                                                        {"kib", 0x1p10},
                                                        {"mib", 0x1p20},
                                                        {"gib", 0x1p30}});
    if (!bytes || *bytes < 1e3 || *bytes > 1e15) {
        throw Error{fmt::format("'{}' is not a size of 1kB or more, such as 100MB or 2GiB", text)};
    }
    return static_cast<std::uint64_t>(*bytes);
}

double parse_share(std::string_view text, double most_without_sign) {
    const std::string_view written = trimmed(text);
    const bool has_sign = !written.empty() && written.back() == '%';
    const auto number = parse_exactly<double>(trimmed(written.substr(0, written.size() - (has_sign ? 1 : 0))));
    if (!number || !(*number >= 0 && *number <= 1e6)) {
        throw Error{fmt::format("'{}' is not a share such as 5% or 0.5%", text)};
    }
    if (!has_sign && *number > most_without_sign && *number < 1) {
        throw Error{fmt::format("'{0}' could mean {0}% or {1:g}%. Write the % sign", written, *number * 100)};
    }
    return has_sign || *number >= 1 ? *number / 100 : *number;
}

std::vector<IdRange> parse_ids(std::string_view text) {
    const auto refuse = [&] {
        return Error{fmt::format("'{}' is not a list of ids such as 1,4,7,...,9. See --list-tests", text)};
    };
    std::vector<IdRange> ranges;
    bool open = false;
    for (const std::string& item : split_list(text)) {
        if (item == "..." && !open) {
            open = true;
            (ranges.empty() ? ranges.emplace_back() : ranges.back()).last = UINT64_MAX;
            continue;
        }
        const auto id = parse_exactly<std::uint32_t>(item);
        if (!id || (open && *id < ranges.back().first)) {
            throw refuse();
        }
        (std::exchange(open, false) ? ranges.back() : ranges.emplace_back(IdRange{*id})).last = *id;
    }
    if (ranges.empty()) {
        throw refuse();
    }
    return ranges;
}

Override parse_override(std::string_view text) {
    const std::size_t equals = text.find('=');
    Override result{std::string{trimmed(text.substr(0, equals))}, {}};
    if (equals != std::string_view::npos) {
        result.values = split_list(text.substr(equals + 1));
    }
    if (result.parameter.empty() || result.values.empty()) {
        throw Error{fmt::format("'{}' is not a parameter with values, such as size=640,1280", text)};
    }
    return result;
}

Value parse_value(const std::string& text, const Value& like) {
    if (like.as<std::string>()) {
        return text;
    }
    if (like.as<bool>()) {
        return text == "1" || (text != "0" && parse_choice(text, {"false", "true"}) == 1);
    }
    if (const auto integer = parse_exactly<std::int64_t>(text)) {
        return *integer;
    }
    if (const auto large = parse_exactly<std::uint64_t>(text)) {
        return *large;
    }
    if (const auto real = parse_exactly<double>(text); real && std::isfinite(*real)) {
        const bool is_whole = Number{*real}.is_integer() && std::fabs(*real) < 1e15; // A text such as 1e6 is whole.
        return is_whole ? Value{static_cast<std::int64_t>(*real)} : Value{*real};
    }
    throw Error{fmt::format("'{}' is not a number", text)};
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string>& words) {
    const auto found = std::find(words.begin(), words.end(), lower_case(trimmed(text)));
    if (found == words.end()) {
        throw Error{fmt::format("'{}' is none of {}.{}", text, fmt::join(words, ", "), did_you_mean(text, words))};
    }
    return static_cast<std::size_t>(found - words.begin());
}

} // namespace clgauge::detail
