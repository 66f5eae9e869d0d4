// Gathers the rails of every source, names them, and applies --rails.
#include "sensors/discovery.hpp"

#include "sensors/sysfs.hpp"

#include <array>
#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

FoundRails picked(const FoundRails& rails, const std::vector<std::string>& wanted) {
    const auto is_called = [](const FoundRail& rail, const std::string& word) {
        return lower_case(word) == lower_case(rail.description.name) || lower_case(word) == rail.source;
    };
    for (const std::string& word : wanted) {
        if (std::none_of(rails.begin(), rails.end(), [&](const FoundRail& rail) { return is_called(rail, word); })) {
            std::vector<std::string> names;
            for (const FoundRail& rail : rails) {
                names.push_back(rail.description.name);
            }
            throw Error{fmt::format("unknown rail '{}'.{} See 'clgauge rails'.", word, did_you_mean(word, names))};
        }
    }
    FoundRails chosen;
    for (FoundRail rail : rails) {
        for (const std::string& word : wanted) {
            if (is_called(rail, word)) {
                rail.pick = std::max(rail.pick, lower_case(word) == rail.source ? Pick::by_source : Pick::by_name);
            }
        }
        if (wanted.empty() || rail.pick != Pick::none) {
            chosen.push_back(std::move(rail));
        }
    }
    return chosen;
}

} // namespace

RailFileFields split_rail_file(const std::string& text) {
    const std::size_t first = text.find(':');
    const std::size_t second = text.find(':', first + 1);
    if (second == std::string::npos) {
        return {};
    }
    return {text.substr(0, first), text.substr(first + 1, second - first - 1), text.substr(second + 1)};
}

std::shared_ptr<Rail> parse_rail_file(const std::string& text) {
    constexpr std::array<std::pair<const char*, double>, 4> prefixes{{{"", 1}, {"m", 1e-3}, {"u", 1e-6}, {"µ", 1e-6}}};
    auto [name, unit, path] = split_rail_file(text);
    if (!name.empty() && !path.empty()) {
        std::optional<Nanoseconds> period;
        if (const std::size_t at = unit.find('@'); at != std::string::npos) {
            const double seconds = parse_reading(unit.substr(at + 1)).value_or(0);
            period = Nanoseconds{std::llround(std::clamp(seconds, 0.0, 3600.0) * 1e9)};
            unit.resize(seconds >= 1e-6 && seconds <= 3600 ? at : 0);
        }
        for (const auto& [prefix, scale] : prefixes) {
            for (const auto& [symbol, quantity] :
                 {std::pair{"w", Rail::Quantity::watts}, std::pair{"j", Rail::Quantity::joules}}) {
                if (lower_case(unit) == std::string{prefix} + symbol && unit[0] != 'M') {
                    return file_rail({name, quantity, period}, path, scale);
                }
            }
        }
    }
    throw Error{
        fmt::format("'{}' is not NAME:UNIT:PATH, such as meter:mW:/run/meter. The unit is W, mW, uW, J, mJ or uJ, "
                    "and @0.5 after it gives the seconds between updates",
                    text)};
}

void make_names_unique(FoundRails& rails) {
    for (const bool by_place : {true, false}) {
        std::map<std::string, int> holders;
        for (const FoundRail& rail : rails) {
            ++holders[lower_case(rail.description.name)];
        }
        std::map<std::string, int> numbers;
        for (FoundRail& rail : rails) {
            const std::string name = lower_case(rail.description.name);
            if (holders[name] > 1) {
                rail.description.name += by_place ? "@" + (rail.place.empty() ? rail.source : rail.place)
                                                  : fmt::format("#{}", ++numbers[name]);
            }
        }
    }
}

FoundRails find_rails(const Settings& settings) {
    const Path sys = settings.sysfs;
    if (std::error_code ignored; sys != "/sys" && !std::filesystem::is_directory(sys, ignored)) {
        throw Error{fmt::format("--sysfs: '{}' is not a folder. Name the one that holds 'class'.", settings.sysfs)};
    }
    FoundRails rails;
    for (const FoundRails& more :
         {nvml_rails(), hwmon_rails(sys), powercap_rails(sys), iio_rails(sys), battery_rails(sys)}) {
        rails.insert(rails.end(), more.begin(), more.end());
    }
    for (const std::shared_ptr<Rail>& rail : registered_rails()) {
        rails.push_back(user_rail(rail));
    }
    for (const std::string& text : settings.rail_files) {
        rails.push_back(user_rail(parse_rail_file(text)));
    }
    make_names_unique(rails);
    return picked(rails, settings.rails);
}

bool powers(const FoundRail& rail, const DeviceDescription& device) {
    return (!rail.pci.empty() && rail.pci == device.pci) || (!rail.uuid.empty() && rail.uuid == device.uuid);
}

} // namespace clgauge::detail
