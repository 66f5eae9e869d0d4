// Gives the energy of rails its keys, and adds up their total.
#pragma once

#include "record/activity.hpp"
#include "sensors/energy_estimate.hpp"

namespace clgauge::detail {

/// What one rail gave.
struct RailEnergy {
    EnergyOrNot energy;
    double iterations = 1;     ///< in its window
    double measured_share = 1; ///< of the window that was the body's, if a set-up took the rest
    std::optional<EnergyOrNot> idle = {};
};

struct PowerFindings {
    const FoundRails& rails;
    std::vector<EnergyTrace> traces;
    std::vector<RailEnergy> energies;
    Span whole; ///< what the series of power covers
    std::vector<DeviceDescription> devices;
    std::optional<double> busy_share = {};
};

MeasurementsMap power_keys(const PowerFindings& findings);

/// Returns the busiest device's share of that time. There is none if a command has no time, or if the commands are so
/// short that their events' times are mostly those of launching. It may calibrate the devices.
std::optional<double> busiest_share(const Activity& activity, std::uint64_t ns);

/// Returns the key of one frame's energy, from the keys of an iteration that holds so many frames. It is empty if
/// `power` was not among the instruments.
MeasurementsMap frame_energy(const MeasurementsMap& iteration, double frames);
MeasurementsMap no_frame_energy(const std::string& reason);

/// True for each rail but those of GPUs that are not in use, when one that is has a rail.
std::vector<bool> rails_of_interest(const FoundRails& rails, const std::vector<DeviceDescription>& devices);

/// Throws `Unavailable` with the first rail's problem, unless one can be read.
FoundRails require_readable(FoundRails rails);

} // namespace clgauge::detail
