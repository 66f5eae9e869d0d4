// Holds what a search tried, and what it chose.
#pragma once

#include <clgauge/point.hpp>
#include <clgauge/statistics.hpp>

#include <array>

namespace clgauge::detail {

using Parameters = Point::Entries;

/// The names are those of T4, the format that tuners exchange.
enum class Invalidity { correct, compile, runtime, timeout, correctness, constraints };
inline constexpr std::array invalidity_names{"correct", "compile", "runtime", "timeout", "correctness", "constraints"};

struct Trial {
    Parameters point;
    Invalidity invalidity = Invalidity::correct;
    std::optional<double> value = {};  ///< Only a correct trial has one.
    std::string reason = {};           ///< It says why the trial failed, or why a correct finalist is ruled out.
    std::vector<double> runtimes = {}; ///< These are its first wall times, in ns.
    std::optional<std::uint64_t> build_ns = {};
    std::uint64_t spent_ns = 0;
    bool cut_short = false;
    bool more_is_better = false;
    std::vector<double> samples = {}; ///< These are of the objective. Of many, evenly spaced quantiles are kept.
    std::uint64_t rejected = 0;       ///< The driver refused so many of a tuned command's commands.
    // Only the finals need these two, so they are not stored.
    std::optional<double> mean = {}; ///< This is of the objective, if less of it is better.
    std::optional<double> mean_wall_ns = {};

    /// Returns what a search minimises. Values are positive, so the inverse keeps their ratios.
    std::optional<double> cost() const { return value && more_is_better ? 1 / *value : value; }
};

/// Says how a point did against the default, in pairs of runs that had no part in choosing it.
struct SpeedUp {
    Parameters point;
    double ratio = 1; ///< This is the median over the pairs. Over 1, the point is the better one.
    Interval interval;
    std::uint64_t pairs = 0;
};

struct SearchRecord {
    std::string objective;
    std::string unit;
    std::string strategy;
    std::vector<Trial> trials;
    std::vector<Trial> finalists;  ///< They were measured again, and the winner is first.
    std::uint64_t evaluations = 0; ///< So many trials counted against the budget.
    std::uint64_t resumed = 0;     ///< So many trials came from the log.
    std::optional<Trial> best;
    std::optional<Trial> untuned; ///< This is the trial of the default point.
    std::optional<SpeedUp> speed_up;
    std::optional<Parameters> kept_preset; ///< This preset stays in its file, since the winner did not beat it.
};

} // namespace clgauge::detail
