// Keeps calibrations in this process and in the user's cache folder, and has them measured when first needed.
#pragma once

#include "device/calibration.hpp"
#include "device/rates.hpp"

#include <functional>
#include <variant>

namespace clgauge::detail {

struct NoCalibration {
    std::string reason;
};
using CalibrationOrNot = std::variant<Calibration, NoCalibration>;

enum class WhileMeasuring { refuse, calibrate };

/// `Part` is one of those in calibration_parts.hpp. Unless `choice` allows it, this measures nothing while an
/// instrument of this process is running.
template <typename Part = Calibration>
std::variant<Part, NoCalibration> calibration_of(const DeviceDescription& device,
                                                 WhileMeasuring choice = WhileMeasuring::refuse);

/// Replaces what the user's cache folder holds of a part.
void cache_calibration(const DeviceDescription& device, const char* part, const std::string& json);

/// Returns the JSON of the part with that name. It throws `Error`, or `Unavailable` if a later try may work.
using Calibrator = std::function<std::string(const DeviceDescription&, const char* part)>;

/// Sets how calibrations are measured, for a process that must not open a driver itself.
void set_calibrator(Calibrator calibrator);

/// Returns a name for this host, the device and its driver.
std::string calibration_id(const DeviceDescription& device);

} // namespace clgauge::detail
