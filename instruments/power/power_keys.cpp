#include "instruments/power/power_keys.hpp"

#include "device/calibration_store.hpp"
#include "sensors/device_rails.hpp"
#include "sensors/discovery.hpp"
#include "sensors/total.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using Kind = Measurement::Kind;
constexpr std::size_t series_limit = 200;
constexpr const char* total_energy_key = "Power/[total] energy";
constexpr const char* frame_energy_key = "Frame/[energy]";

/// Holds a value and its margin. Margins add up in full, since rails are read at the same moments.
struct Figure {
    double value = 0;
    double margin = 0;

    Figure operator+(const Figure& other) const { return {value + other.value, margin + other.margin}; }
    Figure operator*(double factor) const { return {value * factor, margin * std::fabs(factor)}; }
};

/// Holds the figures of one rail, or of a sum of rails.
struct Row {
    Figure joules; ///< This is the energy of one iteration.
    Figure watts;
    std::variant<std::monostate, Figure, Unmeasured> idle_watts;
    Figure above_idle;
    Details details;
};

Row row_of(const RailEnergy& rail, const Energy& energy) {
    Row row;
    const Energy* const idle = rail.idle ? std::get_if<Energy>(&*rail.idle) : nullptr;
    const Figure whole{energy.joules, energy.margin};
    row.watts = whole * (1 / energy.window.seconds());
    row.joules = whole * (rail.measured_share / rail.iterations);
    // A set-up may have drawn as little as the idle rail, and the body that much more.
    const double active_watts = std::fabs(row.watts.value - (idle != nullptr ? idle->watts() : 0));
    const double set_up_margin = active_watts * (1 - rail.measured_share) / rail.measured_share;
    row.joules.margin += row.joules.value * set_up_margin / row.watts.value;
    row.watts.margin += set_up_margin;
    row.details.estimated = energy.is_partly_guessed || rail.measured_share < 1;
    row.details.sensor = {energy.window.to - energy.window.from, energy.updates};
    if (idle != nullptr) {
        const Figure idle_watts = Figure{idle->joules, idle->margin} * (1 / idle->window.seconds());
        row.idle_watts = idle_watts;
        row.above_idle = row.joules + idle_watts * (-row.joules.value / row.watts.value);
    } else if (rail.idle) {
        row.idle_watts = std::get<Unmeasured>(*rail.idle);
    }
    return row;
}

void add_to(Row& total, const Row& row) {
    total.joules = total.joules + row.joules;
    total.watts = total.watts + row.watts;
    total.above_idle = total.above_idle + row.above_idle;
    if (const Figure* const sum = std::get_if<Figure>(&total.idle_watts)) {
        const Figure* const more = std::get_if<Figure>(&row.idle_watts);
        total.idle_watts = more != nullptr ? *sum + *more : row.idle_watts;
    }
    total.details.estimated = total.details.estimated || row.details.estimated;
    SensorWindow& sensor = *total.details.sensor;
    sensor = {std::min(sensor.ns, row.details.sensor->ns), std::min(sensor.updates, row.details.sensor->updates)};
}

void add_keys(MeasurementsMap& map, const Row& row, Series series) {
    const auto add = [&](const char* what, Subject subject, const Figure& figure, const char* unit) {
        if (figure.margin > figure.value) {
            map.unmeasured(
                row.details.name + " " + what,
                "its uncertainty is larger than itself: the set-up takes most of the time, or the sensor is too slow.");
            return;
        }
        Measurement measurement{figure.value, unit, std::string_view{unit} == "J" ? Kind::total : Kind::level};
        Details& details = measurement.details() = row.details;
        details.subject = subject;
        details.margin = figure.margin;
        if (subject == Subject::power) {
            details.series = std::move(series);
        } else if (subject == Subject::idle_power) {
            details.sensor.reset();
        }
        map.add(row.details.name + " " + what, std::move(measurement));
    };
    add("energy", Subject::energy, row.joules, "J");
    add("power", Subject::power, row.watts, "W");
    if (const Figure* const idle = std::get_if<Figure>(&row.idle_watts)) {
        add("idle power", Subject::idle_power, *idle, "W");
        if (row.above_idle.value > row.above_idle.margin) {
            add("energy above idle", Subject::energy_above_idle, row.above_idle, "J");
        } else {
            map.unmeasured(row.details.name + " energy above idle",
                           "within the uncertainty, the rail drew no more than when idle.");
        }
    } else if (const Unmeasured* const why = std::get_if<Unmeasured>(&row.idle_watts)) {
        map.unmeasured(row.details.name + " idle power", why->reason);
        map.unmeasured(row.details.name + " energy above idle", why->reason);
    }
}

void add_gaps(MeasurementsMap& map, const std::string& name, const std::string& reason) {
    map.unmeasured(name + " energy", reason);
    map.unmeasured(name + " power", reason);
}

/// Adds up the series at the times of the coarsest one.
Series sum_of(const std::vector<Series>& all) {
    Series sum =
        *std::min_element(all.begin(), all.end(), [](const Series& a, const Series& b) { return a.size() < b.size(); });
    for (std::size_t i = 0; i < sum.size(); ++i) {
        const double end = i + 1 < sum.size() ? sum[i + 1].first : HUGE_VAL;
        sum[i].second = 0;
        for (const Series& series : all) {
            const auto at = [&](double time) {
                return std::partition_point(series.begin(), series.end(),
                                            [&](const auto& point) { return point.first < time; });
            };
            const auto first = std::min(at(sum[i].first), series.end() - 1);
            const auto last = std::max(at(end), first + 1);
            std::for_each(first, last, [&](const auto& point) {
                sum[i].second += point.second / static_cast<double>(last - first);
            });
        }
    }
    return sum;
}

std::string why_no_total(const PowerFindings& findings) {
    const FoundRails& rails = findings.rails;
    const bool has_other_cards = std::any_of(
        rails.begin(), rails.end(), [&](const FoundRail& rail) { return is_unused_card(rail, findings.devices); });
    for (const DeviceDescription& device : findings.devices) {
        if (has_other_cards && !has_own_rail(device, rails)) {
            return fmt::format(
                "no rail matches {}, and the cards that have a rail may be other GPUs. If you know its rail, "
                "--rails=NAME makes that the total.",
                device.name);
        }
    }
    return "no rail that is known to count was measured. If another was, --rails=NAME makes it the total.";
}

} // namespace

std::vector<bool> rails_of_interest(const FoundRails& rails, const std::vector<DeviceDescription>& devices) {
    const bool knows_gpus = std::all_of(devices.begin(), devices.end(),
                                        [&](const DeviceDescription& device) { return has_own_rail(device, rails); });
    std::vector<bool> wanted;
    wanted.reserve(rails.size());
    for (const FoundRail& rail : rails) {
        wanted.push_back(!knows_gpus || !is_unused_card(rail, devices));
    }
    return wanted;
}

std::optional<double> busiest_share(const Activity& activity, std::uint64_t ns) {
    std::optional<double> share;
    for (const auto& [device, sum] : activity.sums_by_device()) {
        const std::optional<Sum> busy = busy_sum(activity.busy.at(device), sum);
        if (!busy || sum.fault_total() != 0 || ns == 0 || busy->ns > 1.05L * ns) {
            return std::nullopt;
        }
        const CalibrationOrNot known = sum.ns < 100'000.0L * sum.calls ? calibration_of(device) : NoCalibration{};
        if (const auto* const costs = std::get_if<Calibration>(&known);
            costs != nullptr && sum.ns < 2.0L * costs->empty_event * sum.calls && busy->ns > 0.1L * ns) {
            return std::nullopt;
        }
        share = std::clamp(static_cast<double>(busy->ns / ns), share.value_or(0), 1.0);
    }
    return share;
}

MeasurementsMap frame_energy(const MeasurementsMap& iteration, double frames) {
    const Measurement* const total = iteration.find(total_energy_key);
    if (total == nullptr) {
        const auto gap = iteration.unmeasured().find(total_energy_key);
        return gap != iteration.unmeasured().end() ? no_frame_energy(gap->second.reason) : MeasurementsMap{};
    }
    Measurement energy{total->mean() / frames, "J", Kind::level};
    energy.details() = total->details();
    energy.details().subject = Subject::frame_energy;
    energy.details().name.clear();
    energy.details().margin = total->details().margin.value_or(0) / frames;
    return {{frame_energy_key, energy}};
}

MeasurementsMap no_frame_energy(const std::string& reason) {
    MeasurementsMap map;
    map.unmeasured(frame_energy_key, reason, 1, Subject::frame_energy);
    return map;
}

FoundRails require_readable(FoundRails rails) {
    if (std::any_of(rails.begin(), rails.end(), [](const FoundRail& rail) { return rail.rail != nullptr; })) {
        return rails;
    }
    throw Unavailable{rails.empty() ? "no power sensor was found; virtual machines and containers often have none. Add "
                                      "a meter with --rail-file."
                                    : fmt::format("{}: {} See 'clgauge rails'.", rails.front().description.name,
                                                  rails.front().problem)};
}

MeasurementsMap power_keys(const PowerFindings& findings) {
    const FoundRails& rails = findings.rails;
    const std::vector<bool> wanted = rails_of_interest(rails, findings.devices);
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < rails.size(); ++i) {
        const bool works = std::holds_alternative<Energy>(findings.energies[i].energy);
        // The rail of a card that matches no device counts only if the user has named it.
        const bool may_count =
            wanted[i] && (rails[i].pick == Pick::by_name || !is_unused_card(rails[i], findings.devices));
        candidates.push_back(may_count ? candidate_of(rails[i], findings.traces[i], works) : Candidate{});
    }
    const TotalChoice choice = choose_total(candidates, Health::works);

    MeasurementsMap map;
    std::optional<Row> total;
    std::vector<Series> parts;
    for (std::size_t i = 0; i < rails.size(); ++i) {
        const std::string& name = rails[i].description.name;
        const Energy* const energy = std::get_if<Energy>(&findings.energies[i].energy);
        if (!wanted[i]) {
            map.note("the rails of GPUs that are not in use are left out");
        } else if (energy == nullptr) {
            add_gaps(map, name,
                     rails[i].rail != nullptr ? std::get<Unmeasured>(findings.energies[i].energy).reason
                                              : rails[i].problem);
        } else {
            Row row = row_of(findings.energies[i], *energy);
            row.details.name = name;
            row.details.sensor->busy_share = findings.busy_share;
            row.details.sensor->in_total = choice.counts[i];
            for (const DeviceDescription& device : findings.devices) {
                row.details.variant = powers(rails[i], device) ? device.name : row.details.variant;
            }
            const Series series = power_series(findings.traces[i], findings.whole, series_limit);
            add_keys(map, row, series);
            if (choice.counts[i]) {
                total ? add_to(*total, row) : static_cast<void>(total = row);
                parts.push_back(series);
            }
        }
    }
    std::vector<std::string> lacks;
    lacks.reserve(choice.lacks.size());
    for (const std::size_t lacking : choice.lacks) {
        lacks.push_back(rails[lacking].description.name);
    }
    for (const DeviceDescription& device : findings.devices) {
        if (is_outside_total(device, rails, choice.counts)) {
            lacks.push_back(device.name + ", which matches no rail");
        }
    }
    if (!total) {
        add_gaps(map, "[total]", why_no_total(findings));
        return map;
    }
    total->details.name = "[total]";
    total->details.variant.clear();
    total->details.partial = !lacks.empty();
    total->details.sensor->busy_share = findings.busy_share;
    total->details.sensor->in_total.reset();
    add_keys(map, *total, sum_of(parts));
    for (const std::string& lacking : lacks) {
        map.note("the total lacks " + lacking);
    }
    return map;
}

} // namespace clgauge::detail
