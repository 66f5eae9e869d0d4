// Decides which readings cannot be true, by one rule for all sources.
#pragma once

#include <clgauge/rail.hpp>

namespace clgauge::detail {

/// No single machine draws more, so a power above this is an error code, and a counter that gains faster has jumped.
constexpr double max_machine_watts = 20'000;

/// A user's own meter may be that of a whole rack.
constexpr double max_meter_watts = 1'000'000;

/// A GPU or a server that is awake draws more. The firmware of some AMD APUs gives its power in another unit than
/// amdgpu expects, and 12 W or more then reads as 12 mW. The factor varies, so it cannot be undone.
constexpr double min_awake_watts = 0.5;

/// Bounds the watts that a rail can draw, if it draws anything. A rail that reads 0 is not connected.
struct PowerRange {
    double least = 0;
    double most = max_machine_watts;
};

/// Returns the reason, if `value` cannot be a rail's watts or joules.
std::optional<std::string> why_impossible(double value, Rail::Quantity quantity, PowerRange range);

} // namespace clgauge::detail
