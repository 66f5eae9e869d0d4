// Estimates the energy over a stretch of a trace, and how sure that is. All functions are pure.
#pragma once

#include "sensors/energy_trace.hpp"

namespace clgauge::detail {

struct Span {
    std::uint64_t from = 0;
    std::uint64_t to = 0;

    double seconds() const { return static_cast<double>(to - from) / 1e9; }
};

struct Energy {
    Span window;
    double joules = 0;
    double margin = 0; ///< It is in joules, and covers timing and scatter, but not the sensor's calibration.
    std::uint64_t updates = 0;
    bool is_partly_guessed = false; ///< A part of it is a guess, after a reset or failed reads, or from a stale meter.

    double watts() const { return joules / window.seconds(); }
};

using EnergyOrNot = std::variant<Energy, Unmeasured>;
constexpr std::uint64_t min_updates = 3;

/// Returns the span from the first update that has seen only `load` to the last inside it, if there are two.
std::optional<Span> settled_window(const EnergyTrace& trace, Span load);

/// Returns the energy of a load that goes on unchanged on both sides of the window.
EnergyOrNot steady_energy(const EnergyTrace& trace, Span window);

/// Returns the energy of a load that keeps step with the sensor, from two stretches of different phase. Each stretch
/// weighs the same, and the result's window is as long as both together.
EnergyOrNot two_phase_energy(const EnergyTrace& trace, Span first, Span second);

/// Returns the energy of a load that begins and ends with the window.
EnergyOrNot whole_energy(const EnergyTrace& trace, Span window);

/// Splits the window into at most `most` equal parts, and returns each one's offset in seconds and its mean watts.
std::vector<std::pair<double, double>> power_series(const EnergyTrace& trace, Span window, std::size_t most);

} // namespace clgauge::detail
