#include "framework/listings.hpp"

#include "device/device_choice.hpp"
#include "measure/instrument_catalog.hpp"
#include "report/csv.hpp"
#include "report/grid.hpp"
#include "results/json.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

void print_grid(const Grid& grid) {
    std::string text;
    for (const std::string& line : grid.lines(takes_colour(Stream::out))) {
        text += line + "\n";
    }
    print(Stream::out, text);
}

void print_instruments() {
    Grid grid{{{"", Grid::Align::left}, {"", Grid::Align::left}}};
    const std::vector<CatalogEntry> entries = all_instruments();
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
        grid.add({printable(entry->name), entry->description});
    }
    print_grid(grid);
}

} // namespace

void print_devices(const Options& options) {
    const std::vector<DeviceDescription> devices = list_devices();
    if (options.write.log_format == Format::json) {
        print(Stream::out, devices_json(devices));
        return;
    }
    const std::size_t chosen = choose_device(devices, options.settings.device);
    Grid grid{{{"index"},
               {"name", Grid::Align::left},
               {"type", Grid::Align::left},
               {"driver", Grid::Align::left},
               {"platform", Grid::Align::left},
               {"", Grid::Align::left}}};
    std::string csv = "index,name,type,driver,platform\r\n";
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const DeviceDescription& device = devices[i];
        grid.add({std::to_string(i), printable(device.name), device.type, printable(device.driver),
                  printable(device.platform), i == chosen ? "default" : ""});
        csv += fmt::format("{},{},{},{},{}\r\n", i, csv_text(device.name), device.type, csv_text(device.driver),
                           csv_text(device.platform));
    }
    if (options.write.log_format == Format::csv) {
        print(Stream::out, csv);
    } else {
        print_grid(grid);
    }
}

bool print_listing(const Options& options) {
    if (options.help) {
        print(Stream::out, *options.help);
        return true;
    }
    if (options.list_instruments) {
        print_instruments();
    }
    if (options.list_devices) {
        print_devices(options);
    }
    return options.list_instruments || options.list_devices;
}

void print_ctests(const std::vector<PlannedCase>& plan) {
    std::string text;
    for (const PlannedCase& planned : plan) {
        std::string fence = "=";
        while ((planned.name + "]").find("]" + fence + "]") != std::string::npos) {
            fence += '=';
        }
        text += fmt::format("clgauge_add_case([{0}[\n{1}]{0}] {2})\n", fence, planned.name,
                            planned.definition->disabled.has_value());
    }
    print(Stream::out, text + "#clgauge_end\n");
}

void print_tests(const std::vector<PlannedCase>& plan) {
    const std::size_t digits = plan.empty() ? 0 : std::to_string(plan.back().id).size();
    std::string text;
    for (const PlannedCase& planned : plan) {
        text += fmt::format("{:>{}}  {}{}\n", planned.id, digits, printable(planned.name),
                            planned.definition->disabled ? "  (disabled)" : "");
    }
    print(Stream::out, text);
}

} // namespace clgauge::detail
