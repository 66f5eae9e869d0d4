// What a search tried, and what it chose.
#pragma once

#include <clgauge/point.hpp>

#include <array>

namespace clgauge::detail {

using Parameters = Point::Entries;

/// In the words of T4, the tuners' exchange format.
enum class Invalidity { correct, compile, runtime, timeout, correctness, constraints };
inline constexpr std::array invalidity_names{"correct", "compile", "runtime", "timeout", "correctness", "constraints"};

struct Trial {
    Parameters point;
    Invalidity invalidity = Invalidity::correct;
    std::optional<double> value = {}; ///< only if it is correct
    std::string reason = {};
    std::vector<double> runtimes = {}; ///< its first wall times, in ns
    std::optional<std::uint64_t> build_ns = {};
    std::uint64_t spent_ns = 0;
    bool cut_short = false;
    bool more_is_better = false;

    /// Returns what a search makes least. Values are over 0, and the inverse keeps their ratios.
    std::optional<double> cost() const { return value && more_is_better ? 1 / *value : value; }
};

struct SearchRecord {
    std::string objective;
    std::string unit;
    std::string strategy;
    std::vector<Trial> trials;
    std::vector<Trial> finalists;  ///< measured again, the winner first
    std::uint64_t evaluations = 0; ///< the trials that cost budget
    std::uint64_t resumed = 0;     ///< the trials that came from the log
    std::optional<Trial> best;
    std::optional<Trial> untuned; ///< the default point
};

} // namespace clgauge::detail
