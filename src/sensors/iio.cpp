// Finds rails under /sys/bus/iio, and those of JetPack 4's ina3221x driver.
#include "os/strings.hpp"
#include "sensors/sysfs.hpp"

#include <cmath>
#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

std::vector<Path> devices_of(const Path& sys) {
    std::vector<Path> folders{sys / "bus/iio/devices"};
    const std::vector<Path> chips = entries_of(sys / "bus/i2c/drivers/ina3221x");
    folders.insert(folders.end(), chips.begin(), chips.end());
    std::vector<Path> devices;
    std::set<std::string> seen;
    for (const Path& folder : folders) {
        for (const Path& device : entries_of(folder)) {
            if (starts_with(device.filename().string(), "iio:device") && seen.insert(device.filename()).second) {
                devices.push_back(device);
            }
        }
    }
    return devices;
}

/// Returns whether the iio-hwmon bridge shows the chip too, as it shows an `ina226` under the name `ina226_u76`.
bool is_bridged(const Path& sys, const std::string& name) {
    const std::vector<Path> chips = entries_of(sys / "class/hwmon");
    const std::string model = name.substr(0, name.find_first_of("-_"));
    return std::any_of(chips.begin(), chips.end(),
                       [&](const Path& chip) { return starts_with(text_in(chip / "name"), model + "_"); });
}

std::function<Rail::Reading()> scaled_raw(const Path& device, const std::string& channel) {
    const auto setting = [&](const char* name) {
        const std::optional<double> own = optional_number_in(device / (channel + name));
        return own ? own : optional_number_in(device / (std::string{"in_power"} + name));
    };
    return [raw = device / (channel + "_raw"), scale = setting("_scale"),
            offset = setting("_offset").value_or(0)]() -> Rail::Reading {
        const Rail::Reading reading =
            scale ? number_in(raw) : Unmeasured{1, "the channel has no scale, so its unit is not known."};
        const double* const value = std::get_if<double>(&reading);
        return value != nullptr ? (*value + offset) * *scale / 1000 : reading;
    };
}

} // namespace

FoundRails iio_rails(const Path& sys) {
    FoundRails rails;
    for (const Path& device : devices_of(sys)) {
        const std::string chip = text_in(device / "name");
        if (is_bridged(sys, chip)) {
            continue;
        }
        const std::string place = device.filename();
        const double hertz = optional_number_in(device / "in_sampling_frequency").value_or(0);
        const auto period = hertz > 1e-3 ? std::optional{Nanoseconds{std::llround(1e9 / hertz)}} : std::nullopt;
        for (int number = 0; number < 8; ++number) {
            const std::string channel = fmt::format("in_power{}", number);
            const Path ready = device / (channel + "_input");
            const Path file = path_exists(ready) ? ready : device / (channel + "_raw");
            const std::string label = text_in(device / fmt::format("rail_name_{}", number));
            if (!path_exists(file) || label == "NC") {
                continue;
            }
            const std::string name = !label.empty() ? label : chip.empty() ? place : chip;
            rails
                .emplace_back(sysfs_rail({name, Rail::Quantity::watts, period}, "iio",
                                         jetson_coverage(name, place + channel), file,
                                         file == ready ? product_of({ready}, 1e-3) : scaled_raw(device, channel)))
                .place = place;
        }
    }
    return rails;
}

} // namespace clgauge::detail
