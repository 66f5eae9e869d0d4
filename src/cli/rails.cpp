#include "cli/rails.hpp"

#include "device/device_choice.hpp"
#include "report/rail_listing.hpp"
#include "sensors/discovery.hpp"
#include "sensors/sampler.hpp"
#include "sensors/total.hpp"

namespace clgauge::detail {
namespace {

using namespace std::chrono_literals;

/// A counter's watts come from its first and last change; the first point is only where it stood at the start.
void read_into(RailListing::Row& row, const FoundRail& rail, const EnergyTrace& trace) {
    const std::vector<EnergyTrace::Point>& points = trace.points();
    if (rail.rail == nullptr) {
        row.problem = rail.problem;
        return;
    }
    row.period = trace.period();
    if (!trace.is_counter() && trace.last_value() && !trace.is_failing()) {
        row.watts = trace.last_value();
    } else if (trace.is_counter() && points.size() >= 3 &&
               points.back().unknown < (points.back().time - points[1].time) / 5 + points[1].unknown) {
        row.watts =
            (points.back().joules - points[1].joules) * 1e9 / static_cast<double>(points.back().time - points[1].time);
    } else {
        row.problem = !trace.last_problem().empty() ? trace.last_problem()
                      : points.size() == 2          ? "the counter steps too seldom to give a reading here."
                                                    : "the counter stands still. The firmware may not drive it.";
    }
}

} // namespace

void list_rails(const Options& options) {
    Sampler sampler{find_rails(options.settings)};
    const FoundRails& rails = sampler.rails();
    const auto any_rail = [&](auto holds) { return std::any_of(rails.begin(), rails.end(), holds); };
    sampler.start();
    if (any_rail([](const FoundRail& rail) {
            return rail.rail != nullptr && rail.description.quantity == Rail::Quantity::joules;
        })) {
        std::this_thread::sleep_for(600ms);
    }
    sampler.wait_for(0);
    sampler.stop();

    // The devices are listed after the readings, since starting a driver wakes its GPU.
    const bool has_gpu = any_rail([](const FoundRail& rail) { return !rail.pci.empty() || !rail.uuid.empty(); });
    const std::vector<DeviceDescription> devices = has_gpu ? list_devices() : std::vector<DeviceDescription>{};
    const std::vector<EnergyTrace> traces = sampler.traces();
    RailListing listing;
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < rails.size(); ++i) {
        RailListing::Row& row = listing.rows.emplace_back();
        row.name = rails[i].description.name;
        row.source = rails[i].source;
        read_into(row, rails[i], traces[i]);
        candidates.push_back(candidate_of(rails[i], traces[i], row.watts > 0.0));
        for (const DeviceDescription& device : devices) {
            row.device = powers(rails[i], device) ? device.name : row.device;
        }
    }
    const TotalChoice choice = choose_total(candidates, Health::at_zero);
    bool is_known = std::find(choice.counts.begin(), choice.counts.end(), true) != choice.counts.end();
    double total = 0;
    for (std::size_t i = 0; i < rails.size(); ++i) {
        listing.rows[i].in_total = choice.counts[i];
        is_known = is_known && (!choice.counts[i] || listing.rows[i].watts);
        total += choice.counts[i] ? listing.rows[i].watts.value_or(0) : 0;
    }
    listing.total_watts = is_known ? std::optional{total} : std::nullopt;
    for (const std::size_t lacking : choice.lacks) {
        listing.total_lacks.push_back(rails[lacking].description.name);
    }
    const Format format = options.write.log_format;
    print(Stream::out, format == Format::json     ? rails_json(listing)
                       : format == Format::csv    ? rails_csv(listing)
                       : format == Format::pretty ? rails_table(listing, takes_colour(Stream::out))
                                                  : "");
}

} // namespace clgauge::detail
