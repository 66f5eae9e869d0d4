// Energy over a stretch of a trace, with how sure it is. Pure functions.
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
    double margin = 0; ///< in joules, from timing and scatter; it knows nothing of the sensor's calibration
    std::uint64_t updates = 0;
    bool is_filled_in = false; ///< in part, for a reset or failed reads

    double watts() const { return joules / window.seconds(); }
};

using EnergyOrNot = std::variant<Energy, Unmeasured>;
constexpr std::uint64_t least_updates = 3;

/// From the first update that has seen only `load` to the last inside it. Empty if there are not two.
std::optional<Span> settled_window(const EnergyTrace& trace, Span load);

/// Of a load that goes on unchanged on both sides of the window.
EnergyOrNot steady_energy(const EnergyTrace& trace, Span window);

/// Of a load that keeps step with the sensor, in two stretches of unlike phase. Each weighs the same. The window has
/// their joint length.
EnergyOrNot two_phase_energy(const EnergyTrace& trace, Span first, Span second);

/// Of something that begins and ends with the window.
EnergyOrNot whole_energy(const EnergyTrace& trace, Span window);

/// Mean watts over at most `most` equal parts, each with its start in seconds from the window's.
std::vector<std::pair<double, double>> power_series(const EnergyTrace& trace, Span window, std::size_t most);

} // namespace clgauge::detail
