// The table of each rail's energy and power.
#include "report/table_model.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// The rails are listed in this order.
enum class RailGroup { total, in_total, not_in_total };

struct RailFigures {
    const Measurement* energy = nullptr;
    const Details* power = nullptr; ///< This is null unless the power has a series.
    std::string power_key;
    std::array<std::string, 5> cells; ///< There is one for each subject from `energy` to `work_per_energy`.
};

/// The bars reach from 0 to the peak, so that noise does not look like a swing.
std::string sparkline(const Series& series) {
    constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<double> means(std::min<std::size_t>(series.size(), 20));
    for (std::size_t i = 0; i < means.size(); ++i) {
        const std::size_t first = i * series.size() / means.size();
        const std::size_t end = (i + 1) * series.size() / means.size();
        for (std::size_t point = first; point < end; ++point) {
            means[i] += series[point].second / static_cast<double>(end - first);
        }
    }
    const double peak = means.size() > 2 ? *std::max_element(means.begin(), means.end()) : 0;
    std::string line;
    for (std::size_t i = 0; peak > 0 && std::isfinite(peak) && i < means.size(); ++i) {
        line += bars[static_cast<std::size_t>(std::lround(std::max(means[i], 0.0) / peak * 7))];
    }
    return line;
}

} // namespace

Table power_table(const TestResult& test) {
    std::map<std::string, RailFigures> rails;
    std::size_t parts_of_total = 0;
    for (const auto& [key, measurement] : test.measurements) {
        const Details& details = measurement.details();
        if (details.subject < Subject::energy || details.subject > Subject::work_per_energy) {
            continue;
        }
        RailFigures& rail = rails[details.name];
        rail.cells[static_cast<std::size_t>(details.subject) - static_cast<std::size_t>(Subject::energy)] =
            quantity_text(measurement.mean(), measurement.unit());
        if (details.subject == Subject::energy) {
            rail.energy = &measurement;
        } else if (details.subject == Subject::power && !details.series.empty()) {
            rail.power = &details;
            rail.power_key = key;
            parts_of_total += details.sensor && details.sensor->in_total.value_or(false) ? 1U : 0U;
        }
    }
    constexpr auto left = Grid::Align::left;
    // clang-format off
    Table table{Grid{{{"", left, 22, 40}, {"energy"}, {"±"}, {"power"}, {"idle"}, {"above idle"}, {"work"},
                      {"over time", left}, {"", left}}}};
    // clang-format on
    for (const RailGroup group : {RailGroup::total, RailGroup::in_total, RailGroup::not_in_total}) {
        for (const auto& [name, rail] : rails) {
            const auto window = rail.energy != nullptr ? rail.energy->details().sensor : std::nullopt;
            if (!window || group != (!window->in_total   ? RailGroup::total
                                     : *window->in_total ? RailGroup::in_total
                                                         : RailGroup::not_in_total)) {
                continue;
            }
            const std::string label = group == RailGroup::total ? "total" : printable(name);
            const bool is_apart = group == RailGroup::not_in_total;
            table.grid.add({label, mark_of(*rail.energy) + rail.cells[0], margin_text(*rail.energy), rail.cells[1],
                            rail.cells[2], rail.cells[3], rail.cells[4],
                            test.whole_program && rail.power != nullptr ? sparkline(rail.power->series) : "",
                            is_apart ? "not in the total" : printable(rail.energy->details().variant)},
                           is_apart ? Tone::faint : Tone::plain, group == RailGroup::total ? 0 : 1);
            // The curve of a total that has one part would only hide that part's.
            if (rail.power != nullptr && (group != RailGroup::total || parts_of_total != 1)) {
                const char* const doubt = rail.power->estimated ? ", estimate" : rail.power->partial ? ", partial" : "";
                table.curves.push_back({label + doubt, rail.power_key});
            }
            if (table.captions.empty()) {
                table.captions.push_back(fmt::format("from {} in {:.3g} s{}", counted(window->updates, "sensor update"),
                                                     static_cast<double>(window->ns) / 1e9,
                                                     window->busy_share
                                                         ? ", with the device " +
                                                               std::string{*window->busy_share < 0.01 ? "" : "about "} +
                                                               percent_text(*window->busy_share) + " busy"
                                                         : ""));
            }
        }
    }
    return table;
}

} // namespace clgauge::detail
