#include "measure/instrument_catalog.hpp"

#include <fmt/format.h>
#include <set>

namespace clgauge::detail {
namespace {

std::optional<InstrumentChoice> find(const std::vector<CatalogEntry>& entries, const std::string& name) {
    const auto is_called = [&](const CatalogEntry& entry, const std::string& suffix) {
        return name == lower_case(entry.name) + suffix ||
               (entry.name == "wall_clock" && name == "wall_clock_timer" + suffix);
    };
    for (const CatalogEntry& entry : entries) {
        // Arm Compute Library's names for these end in a scale, which the table chooses by itself.
        const bool takes_scale = entry.name == "opencl_memory_usage" || entry.name == "pmu";
        if (is_called(entry, "") || (takes_scale && (is_called(entry, "_k") || is_called(entry, "_m")))) {
            return InstrumentChoice{entry, {}};
        }
    }
    for (const CatalogEntry& entry : entries) {
        for (std::size_t unit = 0; entry.takes_time_unit && unit < time_unit_names.size(); ++unit) {
            if (is_called(entry, std::string{"_"} + time_unit_names[unit])) {
                return InstrumentChoice{entry, static_cast<TimeUnit>(unit)};
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::vector<CatalogEntry> all_instruments() {
    std::vector<CatalogEntry> entries;
    for (const InstrumentEntry& registered : registered_instruments()) {
        entries.push_back({registered});
    }
    entries = joined(entries, built_in_instruments());
    std::set<std::string> taken{"all", "none", "wall_clock_timer"};
    for (const CatalogEntry& entry : entries) {
        if (entry.name.empty() || entry.name.find_first_of(", ") != std::string::npos ||
            !taken.insert(lower_case(entry.name)).second) {
            throw Error{fmt::format("the instrument name '{}' is taken, empty, or holds a comma or a space. Change it "
                                    "in CLGAUGE_INSTRUMENT.",
                                    entry.name)};
        }
    }
    return entries;
}

std::vector<InstrumentChoice> choose_instruments(const std::vector<std::string>& names) {
    const std::vector<CatalogEntry> entries = all_instruments();
    std::map<std::string, InstrumentChoice> named;
    bool wants_all = false;
    for (const std::string& typed : names) {
        const std::string name = lower_case(typed);
        if (const std::optional<InstrumentChoice> choice = find(entries, name)) {
            if (named.emplace(choice->entry.name, *choice).first->second.unit != choice->unit) {
                throw Error{fmt::format("--instruments names '{}' with two units. Keep one.", choice->entry.name)};
            }
        } else if (name != "all" && name != "none") {
            std::vector<std::string> known;
            known.reserve(entries.size() + 2);
            for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
                known.push_back(entry->name);
            }
            known.insert(known.end(), {"all", "none"});
            throw Error{
                fmt::format("unknown instrument '{}'.{} See --list-instruments.", typed, did_you_mean(typed, known))};
        }
        wants_all = wants_all || name == "all";
    }
    if (const auto regions = named.find("region_timer"); regions != named.end()) {
        named.emplace("frame_timer", *find(entries, "frame_timer")).first->second.unit = regions->second.unit;
    }
    std::vector<InstrumentChoice> choices;
    for (const CatalogEntry& entry : entries) {
        if (const auto choice = named.find(entry.name); choice != named.end()) {
            choices.push_back(choice->second);
        } else if (wants_all) {
            choices.push_back({entry, {}, false});
        }
    }
    return choices;
}

std::vector<InstrumentChoice> choose_instruments(const Options& options) {
    const Settings& settings = options.settings;
    std::vector<InstrumentChoice> chosen = choose_instruments(options.instruments);
    if (options.tune.searches) {
        const std::string objective = lower_case(options.tune.objective);
        const auto is_timer = [](const InstrumentChoice& choice) { return choice.entry.name == "opencl_timer"; };
        const bool names_timer = std::any_of(chosen.begin(), chosen.end(), is_timer);
        std::vector<std::string> needed{"wall_clock"};
        if (objective.empty() || objective == "kernel" || objective == "energy") {
            needed.emplace_back(objective == "energy" ? "power" : "opencl_timer");
        }
        for (const InstrumentChoice& choice : chosen) { // Naming one again could conflict with its unit.
            needed.erase(std::remove(needed.begin(), needed.end(), choice.entry.name), needed.end());
        }
        chosen = choose_instruments(joined(options.instruments, needed));
        if (objective.empty() && !names_timer) {
            std::find_if(chosen.begin(), chosen.end(), is_timer)->is_required = false;
        }
    }
    const auto times_frames = [](const InstrumentChoice& choice) { return choice.entry.name == "frame_timer"; };
    if ((settings.deadline || !settings.frame_kernel.empty() || !settings.last_stage.empty()) &&
        std::none_of(chosen.begin(), chosen.end(), times_frames)) {
        chosen.insert(chosen.begin(), choose_instruments(std::vector<std::string>{"frame_timer"}).front());
    }
    return chosen;
}

bool set_up_instrument(const InstrumentChoice& choice, FunctionRef make, std::vector<std::string>& left_out) {
    try {
        make();
        return true;
    } catch (const Unavailable& reason) {
        if (choice.is_required) {
            throw Error{fmt::format("the instrument '{}' cannot work here: {}", choice.entry.name, reason.what())};
        }
        left_out.push_back(fmt::format("'{}' is left out: {}", choice.entry.name, reason.what()));
        return false;
    } catch (const std::exception& error) {
        throw Error{fmt::format("cannot set up the instrument '{}': {}", choice.entry.name, error.what())};
    }
}

} // namespace clgauge::detail
