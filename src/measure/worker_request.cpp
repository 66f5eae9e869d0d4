#include "measure/worker_request.hpp"

#include "opencl/devices.hpp"

#include <clgauge/detail/default_device.hpp>

namespace clgauge::detail {

std::optional<DefaultDevice> find_default_device() {
    if (all_devices().empty()) {
        return std::nullopt;
    }
    return DefaultDevice{describe_device(default_device()).name, default_device_limits()};
}

} // namespace clgauge::detail
