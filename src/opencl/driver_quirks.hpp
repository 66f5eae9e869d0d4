// Lists the ways in which drivers differ that no query reveals. docs/drivers.md gives the evidence for each.
#pragma once

#include "os/strings.hpp"

#include <cstdint>

namespace clgauge::detail {

/// Says what may safely be asked of an event that is not known to have finished.
enum class Polling : std::uint8_t {
    status,
    end_stamp, ///< Asking for its status would flush the queue, or put a marker into it.
    nothing,   ///< Any query would block while the command runs.
};

struct DriverQuirks {
    Polling polling = Polling::status;
    bool stamps_command_buffers_late = false; ///< The event is that of a marker behind the buffer's commands.
};

inline DriverQuirks quirks_of(std::string_view platform) {
    const bool status_query_flushes =
        starts_with(platform, "AMD Accelerated Parallel Processing") || starts_with(platform, "Intel(R) OpenCL");
    return {platform == "rusticl"  ? Polling::nothing
            : status_query_flushes ? Polling::end_stamp
                                   : Polling::status,
            platform == "Portable Computing Language"};
}

} // namespace clgauge::detail
