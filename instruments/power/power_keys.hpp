// Gives the energy of rails its keys, and adds up their total.
#pragma once

#include "record/activity.hpp"
#include "sensors/energy_estimate.hpp"

namespace clgauge::detail {

struct RailEnergy {
    EnergyOrNot energy;
    double iterations = 1;     ///< So many iterations fall in the energy's window.
    double measured_share = 1; ///< The body took this share of the window, and a set-up the rest.
    std::optional<EnergyOrNot> idle = {};
};

struct PowerFindings {
    const FoundRails& rails;
    std::vector<EnergyTrace> traces;
    std::vector<RailEnergy> energies;
    Span whole; ///< The series of power covers this span.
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

/// Returns false for the rails of unused GPUs, but only if every device in use has a rail of its own.
std::vector<bool> rails_of_interest(const FoundRails& rails, const std::vector<DeviceDescription>& devices);

/// Throws `Unavailable` with the first rail's problem, unless one can be read.
FoundRails require_readable(FoundRails rails);

} // namespace clgauge::detail
