// Numbers and users' text, as results show them.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// With every digit that it has.
std::string exact_text(Number number);
/// `number / 10^digits`, exactly if it is whole.
std::string shifted_text(Number number, int digits);
std::string value_text(const Value& value);
/// Turns a double into a float if that loses nothing. Any other value is returned as it is.
Value as_float_if_exact(const Value& value);

/// Four digits and a scaled unit, such as "412.0 µs".
std::string time_text(double ns, std::optional<TimeUnit> unit = {});
std::string quantity_text(double value, const std::string& unit);
/// Such as "205 GB/s".
std::string rate_text(double per_second, const std::string& unit);
std::string percent_text(double share, int decimals = 0);
/// With separators: "1,000,000".
std::string count_text(std::uint64_t count);
std::string mean_count_text(double mean);
/// A time or any other quantity, for a sentence: not padded to align.
std::string amount_text(double value, const std::string& unit = "ns");
/// "1 case" or "2 cases".
std::string counted(std::uint64_t count, const std::string& noun);

/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(const std::string& text);
/// Control characters become escapes, so that a terminal shows them and does not obey them.
std::string printable(const std::string& text);
/// In a terminal's columns.
std::size_t width_of(const std::string& text);
/// Cut in the middle to at most that width.
std::string shortened(const std::string& text, std::size_t width);

/// `Suite/case@a=1:b=2`. In parameters, each of `%:=@` is written as `%` and its code in hex.
std::string test_name(const std::string& base, const Parameters& parameters);

/// As a shell would need it.
std::string command_text(const std::vector<std::string>& command);

} // namespace clgauge::detail
