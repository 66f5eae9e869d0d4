// Recognises error codes and wrong units among readings, and words the reason.
#include "sensors/impossible_reading.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Firmware fills a register with ones when it has no reading, and drivers scale that like any other number.
/// A true reading that happens to match is only one failed read among many.
bool has_all_bits_set(double value) {
    for (const int bits : {16, 31, 32, 63, 64}) {
        for (const double steps_in_a_unit : {1.0, 1e3, 1e6}) {
            if (std::fabs(value * steps_in_a_unit / (std::ldexp(1.0, bits) - 1) - 1) < 1e-12) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

std::optional<std::string> why_impossible(double value, Rail::Quantity quantity, PowerRange range) {
    if (!std::isfinite(value)) {
        return "the reading is not a finite number.";
    }
    if (has_all_bits_set(value)) {
        return "the sensor gave a number with all bits set, which is how firmware says that it has no reading.";
    }
    if (quantity == Rail::Quantity::joules) {
        return std::nullopt; // A counter may have any value, and is judged by what it gains.
    }
    if (value < 0) {
        return "the sensor gave a negative power.";
    }
    if (value > range.most) {
        return fmt::format("the sensor gave {:g} W, and this rail cannot draw more than {:g} kW. That is an error "
                           "code, or the unit is wrong.",
                           value, range.most / 1000);
    }
    if (value > 0 && value < range.least) {
        return fmt::format("the sensor gave {:g} W, and this rail cannot draw less than {:g} W while it is awake. Its "
                           "driver and its firmware disagree on the unit.",
                           value, range.least);
    }
    return std::nullopt;
}

} // namespace clgauge::detail
