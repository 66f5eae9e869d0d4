// Matches rails to devices by their PCI addresses, UUIDs and coverage.
#include "sensors/device_rails.hpp"

#include "os/strings.hpp"
#include "sensors/discovery.hpp"

namespace clgauge::detail {
namespace {

bool is_card_rail(const FoundRail& rail) {
    return rail.coverage && starts_with(rail.coverage->path, "card ");
}

bool is_processor_rail(const FoundRail& rail) {
    return rail.coverage && starts_with(rail.coverage->path, "socket ");
}

/// Intel's integrated GPUs are on the root bus. A device that gives no address is taken for an integrated one, unless
/// the machine has a card that it may be.
bool may_be_a_card(const DeviceDescription& device, const FoundRails& rails) {
    return device.type != "CPU" && (device.pci.empty() ? std::any_of(rails.begin(), rails.end(), is_card_rail)
                                                       : !starts_with(device.pci, "0000:00:"));
}

} // namespace

bool is_unused_card(const FoundRail& rail, const std::vector<DeviceDescription>& devices) {
    return is_card_rail(rail) && !devices.empty() &&
           std::none_of(devices.begin(), devices.end(),
                        [&](const DeviceDescription& device) { return powers(rail, device); });
}

bool has_own_rail(const DeviceDescription& device, const FoundRails& rails) {
    return std::any_of(rails.begin(), rails.end(),
                       [&](const FoundRail& rail) { return rail.coverage && powers(rail, device); });
}

bool is_outside_total(const DeviceDescription& device, const FoundRails& rails, const std::vector<bool>& counts) {
    bool is_users_choice = true;
    for (std::size_t i = 0; i < rails.size(); ++i) {
        if (!counts[i]) {
            continue;
        }
        const FoundRail& rail = rails[i];
        if (!is_card_rail(rail) && !is_processor_rail(rail)) {
            return false; // The rail of a board or a system may feed any device.
        }
        // Whoever asks for RAPL alone wants no GPU in the total. Whoever asks for GPUs' rails expects this one's.
        const bool is_of_a_gpu = is_card_rail(rail) || !rail.pci.empty();
        is_users_choice =
            is_users_choice && (rail.pick == Pick::by_name || (rail.pick == Pick::by_source && !is_of_a_gpu));
    }
    return !is_users_choice && !has_own_rail(device, rails) && may_be_a_card(device, rails);
}

} // namespace clgauge::detail
