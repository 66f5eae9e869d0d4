#include "report/rail_listing.hpp"

#include "report/csv.hpp"
#include "report/grid.hpp"
#include "results/json_building.hpp"
#include "results/text.hpp"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clgauge::detail {

std::string rails_table(const RailListing& listing, bool colour) {
    if (listing.rows.empty()) {
        return "No power sensor was found; virtual machines and containers often have none. Add a meter with "
               "--rail-file.\n";
    }
    constexpr auto left = Grid::Align::left;
    Grid grid{{{"rail", left},
               {"source", left},
               {"reading"},
               {"updates every"},
               {"in total", left},
               {"OpenCL device", left}}};
    std::string problems;
    for (const RailListing::Row& row : listing.rows) {
        grid.add({printable(row.name), row.source, row.watts ? quantity_text(*row.watts, "W") : "",
                  row.period ? fmt::format("{:.4g} ms", std::round(static_cast<double>(row.period->count()) / 1e5) / 10)
                             : "",
                  row.in_total ? "yes" : "no", printable(row.device)},
                 row.problem.empty() ? Tone::plain : Tone::faint);
        if (!row.problem.empty()) {
            problems += painted(printable(row.name) + ":", Tone::warning, colour) + " " + printable(row.problem) + "\n";
        }
    }
    if (listing.total_watts) {
        grid.add({"[total]", "", (listing.total_lacks.empty() ? "" : ">") + quantity_text(*listing.total_watts, "W")},
                 Tone::strong);
        if (!listing.total_lacks.empty()) {
            problems += printable(fmt::format("The total lacks {}.", fmt::join(listing.total_lacks, ", "))) + "\n";
        }
    }
    return fmt::format("{}\n{}{}", fmt::join(grid.lines(colour), "\n"), problems.empty() ? "" : "\n", problems);
}

std::string rails_csv(const RailListing& listing) {
    std::string text = "name,source,watts,period_ns,in_total,device,problem\r\n";
    for (const RailListing::Row& row : listing.rows) {
        text += fmt::format("{},{},{},{},{},{},{}\r\n", csv_text(row.name), row.source,
                            row.watts ? exact_text(*row.watts) : "", row.period ? exact_text(row.period->count()) : "",
                            row.in_total, csv_text(row.device), csv_text(row.problem));
    }
    return text;
}

std::string rails_json(const RailListing& listing) {
    Json json{{"rails", Json::array()}};
    for (const RailListing::Row& row : listing.rows) {
        Json& rail = json["rails"].emplace_back(Json{{"name", row.name}, {"source", row.source}});
        set_known(rail, "watts", row.watts);
        set_known(rail, "period_ns", row.period ? std::optional{row.period->count()} : std::nullopt);
        rail["in_total"] = row.in_total;
        set_known(rail, "device", row.device);
        set_known(rail, "problem", row.problem);
    }
    set_known(json, "total_watts", listing.total_watts);
    if (listing.total_watts && !listing.total_lacks.empty()) {
        json["total_lacks"] = listing.total_lacks;
    }
    return indented(json);
}

} // namespace clgauge::detail
