// Keeps calibrations in this process and in the user's cache folder, and has them measured when first needed.
#pragma once

#include "device/calibration.hpp"

#include <functional>
#include <variant>

namespace clgauge::detail {

struct NoCalibration {
    std::string reason;
};
using CalibrationOrNot = std::variant<Calibration, NoCalibration>;

enum class WhileMeasuring { refuse, calibrate };

/// Unless `choice` allows it, this measures no calibration while an instrument of this process is running.
CalibrationOrNot calibration_of(const DeviceDescription& device, WhileMeasuring choice = WhileMeasuring::refuse);

/// Replaces what is kept for the device.
void store_calibration(const DeviceDescription& device, const Calibration& calibration);

/// Sets how calibrations are measured, for a process that must not open a driver itself. `calibrator` throws `Error`,
/// or `Unavailable` if a later try may work.
void set_calibrator(std::function<Calibration(const DeviceDescription&)> calibrator);

/// Returns a name for this host, the device and its driver.
std::string calibration_id(const DeviceDescription& device);

std::string calibration_json(const Calibration& calibration);
/// Throws `Error`.
Calibration calibration_from_json(const std::string& text);

} // namespace clgauge::detail
