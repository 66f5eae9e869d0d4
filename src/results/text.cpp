#include "results/text.hpp"

#include "os/secrets.hpp"
#include "os/shell_words.hpp"
#include "os/this_process.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string with_digits(double value, int digits) {
    // The digits are counted after rounding, or 9.9996 would get one too many.
    const double rounded = std::fmin(std::fabs(value) * (1 + 0.5 * std::pow(10, -digits)), 1e300);
    const int whole = rounded < 1 ? (value == 0 ? 1 : static_cast<int>(std::floor(std::log10(rounded))) + 1)
                                  : static_cast<int>(std::log10(rounded)) + 1;
    return fmt::format("{:.{}f}", value, std::clamp(digits - whole, 0, 12));
}

/// Writes the value with the largest prefix that leaves it at least 1.
std::string scaled(double value, double step, const std::vector<const char*>& prefixes, int digits) {
    std::size_t prefix = 0;
    for (; prefix + 1 < prefixes.size() && std::fabs(value) * (1 + 0.5 * std::pow(10, -digits)) >= step; ++prefix) {
        value /= step;
    }
    const bool is_whole = prefix == 0 && value == std::trunc(value);
    return fmt::format("{} {}", is_whole ? fmt::format("{:.0f}", value) : with_digits(value, digits), prefixes[prefix]);
}

std::string escaped(const std::string& text) {
    std::string result;
    for (const char letter : text) {
        const bool is_special = std::string_view{"%:=@"}.find(letter) != std::string_view::npos;
        result += is_special ? fmt::format("%{:02X}", letter) : std::string(1, letter);
    }
    return result;
}

bool is_continuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

} // namespace

std::string exact_text(Number number) {
    if (!number.is_integer()) {
        return fmt::to_string(number.as<double>());
    }
    return number < 0 ? fmt::to_string(number.as<std::int64_t>()) : fmt::to_string(number.as<std::uint64_t>());
}

std::string shifted_text(Number number, int digits) {
    if (digits == 0 || !number.is_integer() || number < 0) {
        return exact_text(number / std::pow(10.0L, digits));
    }
    std::string text = fmt::format("{:0{}}", number.as<std::uint64_t>(), digits + 1);
    text.insert(text.size() - static_cast<std::size_t>(digits), ".");
    text.erase(text.find_last_not_of('0') + 1);
    return text.back() == '.' ? text.substr(0, text.size() - 1) : text;
}

std::string value_text(const Value& value) {
    // 0.1F must not turn into 0.10000000149011612. A large float is whole, and its shortest form would round it.
    if (const std::optional<float> single = value.as<float>();
        value.is_float() && single && std::fabs(*single) < 1e7F) {
        return fmt::to_string(*single);
    }
    return std::visit([](const auto& held) { return fmt::format("{}", held); }, value.variant());
}

Value as_float_if_exact(const Value& value) {
    const std::optional<float> single = value.as<float>();
    return single && Value{*single} == value ? Value{*single} : value;
}

std::string time_text(double ns, std::optional<TimeUnit> unit) {
    if (!unit) {
        return scaled(ns, 1000, {"ns", "µs", "ms", "s "}, 4);
    }
    const std::array names{"ns", "µs", "ms", "s "};
    const auto value = static_cast<double>(ns / nanoseconds_in(*unit));
    return fmt::format("{} {}", with_digits(value, *unit == TimeUnit::ns ? 1 : 4),
                       names[static_cast<std::size_t>(*unit)]);
}

std::string quantity_text(double value, const std::string& unit) {
    if (unit == "B") {
        return scaled(value, 1024, {"B", "KiB", "MiB", "GiB", "TiB"}, 4);
    }
    if ((unit == "J" || unit == "W") && value > 0) {
        return scaled(value * 1e9, 1000, {"n", "µ", "m", "", "k", "M"}, 4) + unit +
               (value >= 0.99995 && value < 999.95 ? " " : "");
    }
    if (unit == "items/J") {
        const std::string number = scaled(value, 1000, {"", "k", "M", "G", "T", "P"}, 3);
        return number + (number.back() == ' ' ? "" : " ") + unit;
    }
    const bool is_count = value == std::trunc(value) && value >= 0 && value < 1e15;
    const bool is_plain = std::fabs(value) >= 1e-4 && std::fabs(value) < 1e9;
    const std::string number = is_count   ? count_text(static_cast<std::uint64_t>(value))
                               : is_plain ? with_digits(value, 4)
                                          : fmt::format("{:.3e}", value);
    return unit == "count" || unit.empty() ? number : number + " " + printable(unit);
}

std::string rate_text(double per_second, const std::string& unit) {
    const std::string number = scaled(per_second, 1000, {"", "k", "M", "G", "T", "P"}, 3);
    return number + (unit == "B" || number.back() == ' ' ? "" : " ") + unit + "/s";
}

std::string flop_rate_text(double per_second) {
    return scaled(per_second, 1000, {"", "k", "M", "G", "T", "P"}, 3) + "FLOP/s";
}

std::string percent_text(double share, int decimals) {
    const double least = std::pow(10, -decimals);
    return share > 0 && share * 100 < least / 2 ? fmt::format("<{:.{}f}%", least, decimals)
                                                : fmt::format("{:.{}f}%", share * 100, decimals);
}

std::string count_text(std::uint64_t count) {
    std::string text = fmt::to_string(count);
    for (std::size_t place = text.size(); place > 3; place -= 3) {
        text.insert(place - 3, ",");
    }
    return text;
}

std::string mean_count_text(double mean) {
    return mean == std::trunc(mean) ? count_text(static_cast<std::uint64_t>(std::fmin(mean, 1e19)))
           : mean < 1               ? fmt::format("{:.2g}", mean)
                                    : fmt::format("{:.1f}", mean);
}

std::string amount_text(double value, const std::string& unit) {
    const std::string text = unit == "ns" ? time_text(value) : quantity_text(value, unit);
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string counted(std::uint64_t count, const std::string& noun) {
    return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string printable(const std::string& text) {
    const std::string valid = valid_utf8(text);
    std::string result;
    for (std::size_t i = 0; i < valid.size(); ++i) {
        const auto byte = static_cast<unsigned char>(valid[i]);
        if (byte == 0xC2 && static_cast<unsigned char>(valid[i + 1]) < 0xA0) {
            result += fmt::format("\\u{:04x}", static_cast<unsigned char>(valid[++i]));
        } else if (byte < 0x20 || byte == 0x7F) {
            result += byte == '\n' ? "\\n" : byte == '\t' ? "\\t" : fmt::format("\\x{:02x}", byte);
        } else {
            result += valid[i];
        }
    }
    return result;
}

std::size_t width_of(const std::string& text) {
    // fmt pads by display width, so what it adds tells how wide the text is.
    const std::size_t room = 2 * text.size() + 1;
    return room - (fmt::formatted_size("{:{}}", text, room) - text.size());
}

std::string shortened(const std::string& text, std::size_t width) {
    if (width_of(text) <= width || width < 3) {
        return text;
    }
    // Counting bytes is safe, since no character has more columns than bytes.
    std::size_t front = (width - 1) / 2;
    std::size_t back = text.size() - (width - 1 - front);
    for (; front > 0 && is_continuation(text[front]); --front) {
    }
    for (; back < text.size() && is_continuation(text[back]); ++back) {
    }
    return text.substr(0, front) + "…" + text.substr(back);
}

std::string test_name(const std::string& base, const Parameters& parameters) {
    std::string name = base;
    for (const auto& parameter : parameters) {
        name += fmt::format("{}{}={}", &parameter == parameters.data() ? '@' : ':', escaped(parameter.first),
                            escaped(value_text(parameter.second)));
    }
    return valid_utf8(name);
}

void mask_messages(TestResult& test, const std::vector<std::string>& known) {
    if (test.errors.empty() && test.infos.empty()) {
        return;
    }
    std::vector<std::string> all = secrets_in(own_command_line());
    all.insert(all.end(), known.begin(), known.end());
    for (std::vector<std::string>* const messages : {&test.errors, &test.infos}) {
        for (std::string& message : *messages) {
            message = masked_text(message, all);
        }
    }
}

std::string command_text(const std::vector<std::string>& command) {
    return shell_line(masked(command));
}

} // namespace clgauge::detail
