// Formats numbers and users' text as results show them.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// Writes every digit that the number has.
std::string exact_text(Number number);
/// Writes `number / 10^digits`, exactly if `number` is whole.
std::string shifted_text(Number number, int digits);
std::string value_text(const Value& value);
/// Turns a double into a float if that loses nothing. Any other value is returned as it is.
Value as_float_if_exact(const Value& value);

/// Writes four digits and a scaled unit, such as "412.0 µs".
std::string time_text(double ns, std::optional<TimeUnit> unit = {});
std::string quantity_text(double value, const std::string& unit);
/// Writes a text such as "205 GB/s".
std::string rate_text(double per_second, const std::string& unit);
/// Writes a text such as "64.4 TFLOP/s".
std::string flop_rate_text(double per_second);
std::string percent_text(double share, int decimals = 0);
/// Writes the count with separators, as in "1,000,000".
std::string count_text(std::uint64_t count);
std::string mean_count_text(double mean);
/// Writes a time or any other quantity for a sentence, without the padding that aligns a table.
std::string amount_text(double value, const std::string& unit = "ns");
/// Writes "1 case" or "2 cases".
std::string counted(std::uint64_t count, const std::string& noun);

/// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(const std::string& text);
/// Control characters become escapes, so that a terminal shows them and does not obey them.
std::string printable(const std::string& text);
/// Returns the width in a terminal's columns.
std::size_t width_of(const std::string& text);
/// Cuts out the middle of a text that is wider than `width`.
std::string shortened(const std::string& text, std::size_t width);

/// Returns `Suite/case@a=1:b=2`. In parameters, each of `%:=@` is written as `%` and its code in hex.
std::string test_name(const std::string& base, const Parameters& parameters);

/// Masks the errors and infos, which are a user's text. The secrets of this process's command line are known anyway.
void mask_messages(TestResult& test, const std::vector<std::string>& known = {});

/// Masks the secrets in the words, and quotes them as a shell would need.
std::string command_text(const std::vector<std::string>& command);

} // namespace clgauge::detail
