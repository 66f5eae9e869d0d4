#include "report/power_table.hpp"

#include "report/grid.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using Figures = std::map<Subject, const Measurement*>;

/// From 0 to the peak, so that noise does not look like a swing.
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

std::vector<std::string> cells_of(const std::string& label, const Figures& figures, bool shows_series) {
    const auto cell = [&](Subject subject) {
        const auto found = figures.find(subject);
        return found != figures.end() ? quantity_text(found->second->mean(), found->second->unit()) : "";
    };
    const Measurement& energy = *figures.at(Subject::energy);
    const Details& details = energy.details();
    const auto power = figures.find(Subject::power);
    return {label,
            (details.estimated ? "~"
             : details.partial ? ">"
                               : "") +
                cell(Subject::energy),
            details.margin ? percent_text(*details.margin / energy.mean(), 1) : "",
            cell(Subject::power),
            cell(Subject::idle_power),
            cell(Subject::energy_above_idle),
            cell(Subject::work_per_energy),
            shows_series && power != figures.end() ? sparkline(power->second->details().series) : ""};
}

} // namespace

std::vector<std::string> power_lines(const TestResult& test, bool colour) {
    std::map<std::string, Figures> rails;
    for (const auto& [key, measurement] : test.measurements) {
        if (const Details& details = measurement.details();
            details.subject >= Subject::energy && details.subject <= Subject::work_per_energy) {
            rails[details.name][details.subject] = &measurement;
        }
    }
    constexpr auto left = Grid::Align::left;
    Grid grid{{{"", left, 22},
               {"energy"},
               {"±"},
               {"power"},
               {"idle"},
               {"above idle"},
               {"work"},
               {"over time", left},
               {"", left}}};
    std::optional<SensorWindow> window;
    for (const int group : {0, 1, 2}) { // the total, its parts, and the others
        for (const auto& [name, figures] : rails) {
            const auto energy = figures.find(Subject::energy);
            if (energy == figures.end() || !energy->second->details().sensor) {
                continue;
            }
            const Details& details = energy->second->details();
            if ((!details.sensor->in_total ? 0 : *details.sensor->in_total ? 1 : 2) != group) {
                continue;
            }
            window = window ? window : details.sensor;
            auto cells =
                cells_of(group == 0 ? "total" : "  " + shortened(printable(name), 40), figures, test.whole_program);
            cells.push_back(group == 2 ? "not in the total" : printable(details.variant));
            grid.add(std::move(cells), group == 2 ? Tone::faint : Tone::plain);
        }
    }
    std::vector<std::string> lines = grid.lines(colour);
    if (window) {
        lines.push_back(painted(
            fmt::format("from {} in {:.3g} s{}", counted(window->updates, "sensor update"),
                        static_cast<double>(window->ns) / 1e9,
                        window->busy_share ? ", with the device about " + percent_text(*window->busy_share) + " busy"
                                           : ""),
            Tone::faint, colour));
    }
    return lines;
}

} // namespace clgauge::detail
