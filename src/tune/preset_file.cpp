#include "tune/preset_file.hpp"

#include "os/secrets.hpp"
#include "results/json_building.hpp"
#include "results/json_reading.hpp"
#include "results/masked_values.hpp"
#include "results/text.hpp"
#include "tune/points.hpp"
#include "tune/tune_log.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge {
namespace detail {
namespace {

std::vector<Preset> presets_in(const Document& document) {
    if (!member(document.json, "presets").is_array()) {
        document.refuse("it holds no presets. Name a file that --tune --presets wrote, or a new one.");
    }
    std::vector<Preset> presets;
    for (const StoredJson& entry : document.json["presets"]) {
        document.within(fmt::format("its preset {}", presets.size() + 1), [&] {
            const StoredJson& objective = member(entry, "objective");
            const StoredJson& value = member(entry, "value");
            presets.push_back({entry.at("case").get<std::string>(), entry.value("device", ""),
                               entries_of(member(entry, "sizes")), entries_of(entry.at("tuned")),
                               objective.is_string() ? objective.get<std::string>() : "",
                               value.is_number() ? std::optional{value.get<double>()} : std::nullopt});
        });
    }
    return presets;
}

/// Sums the logarithms of the sizes' ratios. Returns nothing if they differ in anything but positive numbers.
std::optional<double> distance_between(const Parameters& stored, const Parameters& asked) {
    double distance = 0;
    for (const auto& size : asked) {
        const auto other =
            std::find_if(stored.begin(), stored.end(), [&](const auto& each) { return each.first == size.first; });
        if (other == stored.end()) {
            return std::nullopt;
        }
        // A stored command is masked as it is read, so it is compared with the masked one.
        const auto command = size.first == "command" ? size.second.as<std::string>() : std::nullopt;
        if (!is_stored_as(command ? Value{masked_command_text(*command)} : size.second, other->second)) {
            const double ratio = size.second.as<double>().value_or(0) / other->second.as<double>().value_or(0);
            if (!(ratio > 0) || !std::isfinite(ratio)) {
                return std::nullopt;
            }
            distance += std::max(std::fabs(std::log(ratio)), 1e-30);
        }
    }
    return stored.size() == asked.size() ? std::optional{distance} : std::nullopt;
}

/// Of presets that are equally near, this returns the last. Returns null if none is within the limit.
const Preset* nearest_within(double limit, const std::vector<Preset>& presets, std::string_view name,
                             std::string_view device, const Parameters& sizes) {
    const Preset* nearest = nullptr;
    for (const Preset& preset : presets) {
        const auto distance =
            preset.name == name && preset.device == device ? distance_between(preset.sizes, sizes) : std::nullopt;
        if (distance && *distance <= limit) {
            limit = *distance;
            nearest = &preset;
        }
    }
    return nearest;
}

/// A program asks with its true values, and the file has their secrets masked.
std::optional<Point> point_within(double limit, const std::vector<Preset>& presets, std::string_view name,
                                  std::string_view device, const Parameters& sizes) {
    const Preset* preset = nearest_within(limit, presets, name, device, sizes);
    if (preset == nullptr) {
        MaskedValues masks;
        for (const auto& [parameter, value] : sizes) {
            if (value.as<std::string>()) {
                masks.add(parameter, {value});
            }
        }
        preset = masks.empty() ? nullptr : nearest_within(limit, presets, name, device, masks.shown(sizes));
    }
    return preset != nullptr ? std::optional{Point{preset->tuned}} : std::nullopt;
}

} // namespace

Parameters sizes_of_command(const std::vector<std::string>& command) {
    return command.empty() ? Parameters{} : Parameters{{"command", command_text(command)}};
}

std::optional<Preset> stored_preset(const std::string& path, const std::string& name, const std::string& device,
                                    const Parameters& sizes) {
    const std::vector<Preset> presets = has_content(path) ? presets_in(Document{path}) : std::vector<Preset>{};
    const Preset* const found = nearest_within(0, presets, name, device, sizes);
    return found != nullptr ? std::optional{*found} : std::nullopt;
}

void store_preset(const std::string& path, const std::string& name, const TestResult& result) {
    const SearchRecord& search = *result.search;
    if (search.kept_preset) {
        return;
    }
    Json entry{{"case", name},
               {"device", device_name_of(result)},
               {"sizes", to_json(result.parameters)},
               {"tuned", to_json(search.best->point)},
               {"objective", search.objective},
               {"value", *search.best->value},
               {"unit", search.unit},
               {"date", current_date()}};
    set_known(entry, "driver", result.devices.empty() ? "" : result.devices.front().driver);

    const FileLock lock{path, std::chrono::seconds{60}};
    std::vector<std::string> lines;
    std::string others;
    std::optional<std::size_t> place;
    if (has_content(path)) {
        const Document document{path};
        const std::vector<Preset> presets = presets_in(document);
        const Preset* const replaced = nearest_within(0, presets, name, device_name_of(result), result.parameters);
        for (const Preset& preset : presets) {
            if (&preset == replaced) {
                place = lines.size();
            }
            lines.push_back(document.json["presets"][lines.size()].dump());
        }
        for (const auto& field : document.json.items()) {
            if (field.key() != "format" && field.key() != "presets") {
                others += fmt::format("{}: {}, ", dump(field.key()), field.value().dump());
            }
        }
    }
    // The keys are sorted like those of the other lines, so that a line changes only when its preset does.
    (place ? lines[*place] : lines.emplace_back()) = StoredJson::parse(dump(entry)).dump();
    std::string text = R"({"format": 1, )" + others + R"("presets": [)";
    for (const std::string& line : lines) {
        text.append(text.back() == '[' ? "\n" : ",\n").append(line);
    }
    OutputFile{path}.replace(text + "\n]}\n");
}

} // namespace detail

Presets::Presets(const std::string& path)
    : presets_(std::make_shared<std::vector<detail::Preset>>(detail::presets_in(detail::Document{path}))) {}

std::optional<Point> Presets::find(std::string_view name, std::string_view device, const Point::Entries& sizes) const {
    return detail::point_within(0, *presets_, name, device, sizes);
}

std::optional<Point> Presets::nearest(std::string_view name, std::string_view device,
                                      const Point::Entries& sizes) const {
    return detail::point_within(std::numeric_limits<double>::infinity(), *presets_, name, device, sizes);
}

} // namespace clgauge
