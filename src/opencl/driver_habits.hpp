// Where drivers differ in ways that no query tells. docs/drivers.md gives the evidence for each.
#pragma once

#include "os/strings.hpp"

#include <cstdint>

namespace clgauge::detail {

/// What may be asked of an event that is not known to have finished.
enum class Polling : std::uint8_t {
    status,
    end_stamp, ///< asking for its status would flush the queue, or put a marker into it
    nothing,   ///< any question would block while the command runs
};

struct DriverHabits {
    Polling polling = Polling::status;
    bool stamps_command_buffers_late = false; ///< the event is that of a marker behind the buffer's commands
};

inline DriverHabits habits_of(std::string_view platform) {
    const bool is_moved_by_status =
        starts_with(platform, "AMD Accelerated Parallel Processing") || starts_with(platform, "Intel(R) OpenCL");
    return {platform == "rusticl" ? Polling::nothing
            : is_moved_by_status  ? Polling::end_stamp
                                  : Polling::status,
            platform == "Portable Computing Language"};
}

} // namespace clgauge::detail
