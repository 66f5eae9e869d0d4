// The table that says where a test's time goes. It ends with what other instruments measured.
#include "record/command.hpp"
#include "report/idle_total.hpp"
#include "report/kernel_remarks.hpp"
#include "report/table_model.hpp"
#include "results/sites.hpp"
#include "results/text.hpp"
#include "results/throughput.hpp"

#include <cmath>

namespace clgauge::detail {
namespace {

struct Entry {
    const std::string* key;
    const Measurement* measurement;
    const Details* details;
    double median;
};
using Entries = std::vector<Entry>;

constexpr std::array<std::pair<const char*, const char*>, phase_count + 1> phase_labels{
    {{phase_names[0], "building programs"},
     {phase_names[1], "other OpenCL calls"},
     {phase_names[2], "waiting for the device"},
     {phase_names[3], "with a buffer mapped"},
     {phase_names[4], "the rest"},
     {overhead_phase, "clgauge's timing"}}};

std::string full_name(const Details& details) {
    return details.region.empty() ? details.name : details.region + "/" + details.name;
}

/// Returns the entries that have a variant, which are the parts of one program or device, or else the others.
Entries with_variant(const Entries& entries, bool has_variant) {
    Entries found;
    for (const Entry& entry : entries) {
        if (entry.details->variant.empty() != has_variant) {
            found.push_back(entry);
        }
    }
    return found;
}

/// Returns the entries that have the same name and region as `whole`.
Entries parts_of(const Details& whole, const Entries& entries) {
    Entries found;
    for (const Entry& entry : entries) {
        if (entry.details->name == whole.name && entry.details->region == whole.region) {
            found.push_back(entry);
        }
    }
    return found;
}

/// Returns the most used site, and how many more there are.
std::string sites_cell(const std::vector<Site>& sites) {
    return sites.empty() ? ""
                         : printable(short_site_text(sites.front())) +
                               (sites.size() > 1 ? " +" + std::to_string(sites.size() - 1) : "");
}

class TimeTableBuilder {
public:
    TimeTableBuilder(const TestResult& test, const TableStyle& style) : test_(test), style_(style) {
        for (const auto& [key, measurement] : test.measurements) {
            const Subject subject = measurement.details().subject;
            if (measurement.kind() == Measurement::Kind::stamp || subject == Subject::launch) {
                continue;
            }
            // The slowest comes first. Other instruments' keys have unlike units, so they keep their order.
            const auto median = measurement.median().as<double>();
            Entries& entries = by_subject_[subject];
            const auto place = std::partition_point(entries.begin(), entries.end(), [&](const Entry& entry) {
                return subject == Subject::other || entry.median >= median;
            });
            entries.insert(place, {&key, &measurement, &measurement.details(), median});
        }
        wall_ns_ = all(Subject::wall_time).empty() ? 0 : all(Subject::wall_time).front().median;
        const Grid::Column labels{"", Grid::Align::left, 22, 48};
        const Grid::Column figures{is_single() ? "total" : "median", Grid::Align::right, 9};
        const Grid::Column remarks{"", Grid::Align::left};
        const Grid::Column sites{"site", Grid::Align::left, 0, 28};
        table_.grid =
            is_single()
                ? Grid{{labels, {"calls"}, figures, {"share"}, {"first"}, {"median"}, {"p99"}, {"max"}, sites, remarks}}
                : Grid{{labels, {"calls"}, figures, {"±", Grid::Align::right, 5}, {"share"}, remarks}};
    }

    Table build() {
        add_wall_bars();
        add_device_bars();
        add_wall_time();
        add_commands("kernels", Subject::all_kernels, Subject::kernel);
        add_commands("transfers", Subject::all_transfers, Subject::transfer);
        add_busy_time();
        add_idle_time();
        add_regions();
        add_host_time();
        for (const Subject subject :
             {Subject::cpu_time, Subject::allocated_memory, Subject::peak_memory, Subject::other}) {
            for (const Entry& entry : all(subject)) {
                add(0, subject == Subject::cpu_time ? "CPU time" : *entry.key, entry);
            }
        }
        add_costs_outside_wall_time();
        return std::move(table_);
    }

private:
    const Entries& all(Subject subject) { return by_subject_[subject]; }

    /// A test of one iteration has no spread, so its columns describe single commands instead.
    bool is_single() const { return test_.iterations == 1; }

    std::string text_of(const Entry& entry, double value) const {
        return figure_text(test_, *entry.key, *entry.measurement, value, style_);
    }

    std::string calls_text(std::optional<std::uint64_t> calls) const {
        return calls ? mean_count_text(test_.per_call(*calls)) : "";
    }

    /// Adds the row of a measurement. It has a share if `whole` is over 0.
    void add(std::size_t depth, const std::string& label, const Entry& entry, double whole = 0,
             const char* remark = "") {
        const Measurement& measurement = *entry.measurement;
        const std::optional<double> share = whole > 0 ? std::optional{entry.median / whole} : std::nullopt;
        const double figure = !is_single()                                     ? entry.median
                              : measurement.kind() == Measurement::Kind::level ? measurement.mean()
                                                                               : measurement.sum().as<double>();
        std::vector<std::string> cells{printable(label), calls_text(entry.details->calls),
                                       mark_of(measurement) + text_of(entry, figure)};
        if (!is_single()) {
            cells.push_back(reach_text(measurement));
        }
        cells.push_back(share ? percent_text(*share) : "");
        if (is_single()) {
            CommandTimes times = entry.details->commands.value_or(CommandTimes{});
            if (measurement.kind() == Measurement::Kind::per_launch || measurement.count() > 1) {
                times.later = {entry.median, measurement.quantile(0.99).as<double>(), measurement.max().as<double>()};
            }
            cells.push_back(times.first ? text_of(entry, *times.first) : "");
            cells.push_back(times.later ? text_of(entry, times.later->median) : "");
            cells.push_back(times.later ? text_of(entry, times.later->p99) : "");
            cells.push_back(times.later ? text_of(entry, times.later->max) : "");
            cells.push_back(sites_cell(entry.details->sites));
        }
        cells.push_back(remarks_of(measurement, share >= 1.005 ? reason_for_excess(*entry.details, whole) : remark));
        if (style_.everything && entry.measurement == test_.measurements.find(*entry.key) && label != *entry.key) {
            cells.back() = join_present({cells.back(), "'" + printable(*entry.key) + "'"}, ", ");
        }
        Grid::Row& row = table_.grid.add(std::move(cells), Tone::plain, depth);
        row.subject = entry.details->subject;
        row.share = share;
        row.fold = is_hiding_ ? Grid::Fold::hidden : Grid::Fold::none;
    }

    std::string remarks_of(const Measurement& measurement, const char* last) const {
        const Details& details = measurement.details();
        const Throughput rates = throughput_of(test_, measurement);
        return join_present(
            {details.bytes ? quantity_text(std::round(test_.per_call(*details.bytes)), "B") : "", bytes_remark(rates),
             flops_remark(rates), rates.items_per_second ? rate_text(*rates.items_per_second, "items") : "",
             details.estimated ? join_present({"estimate", margin_text(measurement)}, " ±") : "",
             details.partial ? "partial" : "", kernel_remark(test_, measurement, style_.everything), last},
            ", ");
    }

    /// Says how a part can be longer than the wall time.
    const char* reason_for_excess(const Details& part, double whole) const {
        const Measurement* const busy = test_.total_of(Subject::device_busy);
        const Measurement* const kernels = test_.total_of(Subject::all_kernels);
        const bool is_of_device =
            part.subject != Subject::region && part.subject != Subject::call && part.subject != Subject::build;
        if (is_of_device && busy != nullptr && busy->median() > whole && test_.devices.size() == 1) {
            if (test_.stop) {
                return "timed in other calls, which events slow";
            }
            if (!busy->details().estimated) {
                return "the device's timer runs fast";
            }
        }
        const bool is_sampled = is_of_device && kernels != nullptr && kernels->details().estimated;
        return is_sampled ? "scaled up from a few launches" : "these ran side by side";
    }

    /// Calls `add_rows` for the first `most` entries, and sums up the rest in one row.
    template <typename AddRows>
    void add_list(std::size_t depth, const Entries& entries, std::size_t most, AddRows add_rows) {
        const bool is_cut = !style_.everything && !is_hiding_ && entries.size() > most + 1;
        std::uint64_t calls = 0;
        double sum = 0;
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (is_cut && i >= most) {
                is_hiding_ = true;
                calls += entries[i].details->calls.value_or(0);
                sum += entries[i].measurement->sum().as<double>();
            }
            if (!is_hiding_ || style_.for_page) {
                add_rows(entries[i]);
            }
        }
        if (is_cut) {
            is_hiding_ = false;
            const std::string label = std::to_string(entries.size() - most) + " more";
            table_.grid.add({label, calls_text(calls), is_single() ? time_text(sum) : ""}, Tone::faint, depth).fold =
                Grid::Fold::summary;
        }
    }

    void add_wall_time() {
        bool is_launch_bound = false;
        for (const Warning& warning : test_.warnings) {
            is_launch_bound = is_launch_bound || warning.kind == WarningKind::launch_bound;
        }
        for (const Entry& wall : all(Subject::wall_time)) {
            add(0, "wall clock", wall, 0, is_launch_bound ? "bound by launching" : "");
        }
        // Where nothing was sampled, the wall time holds our overhead. The host's phases have their own row for it.
        for (const Entry& overhead : all(Subject::overhead)) {
            if (!test_.stop && all(Subject::phase).empty() &&
                (style_.everything || overhead.median >= wall_ns_ / 100)) {
                add(all(Subject::wall_time).empty() ? 0 : 1, "clgauge's timing", overhead, wall_ns_);
            }
        }
    }

    void add_costs_outside_wall_time() {
        for (const Entry& overhead : all(Subject::overhead)) {
            if (test_.stop && !test_.devices.empty() && (style_.everything || overhead.median >= wall_ns_ / 20)) {
                add(0, "added by timing", overhead, 0, overhead.details->estimated ? "" : "not in the wall clock");
            }
        }
        if (test_.cold_ns) {
            const auto ns = static_cast<double>(*test_.cold_ns);
            const Entries& wall = all(Subject::wall_time);
            table_.grid.add({"cold call, wall clock", "", wall.empty() ? time_text(ns) : text_of(wall.front(), ns)},
                            Tone::faint);
        }
    }

    void add_command(std::size_t depth, const std::string& label, const Entry& command) {
        add(depth, label, command, wall_ns_);
        if (const std::vector<Site>& sites = command.details->sites;
            style_.everything || (style_.for_page && sites.size() > 1)) {
            for (const Site& site : sites) {
                table_.grid.add({"at " + printable(site_text(site)), calls_text(site.calls)}, Tone::faint, depth + 1)
                    .fold = is_hiding_ ? Grid::Fold::hidden : Grid::Fold::none;
            }
        }
        Entries shapes;
        for (const Entry& shape : parts_of(*command.details, all(Subject::shape))) {
            if (shape.details->variant == command.details->variant &&
                shape.details->bytes.has_value() == (command.details->subject == Subject::transfer)) {
                shapes.push_back(shape);
            }
        }
        std::stable_sort(shapes.begin(), shapes.end(),
                         [](const Entry& a, const Entry& b) { return a.measurement->sum() > b.measurement->sum(); });
        if (style_.everything || (shapes.size() > 1 && command.median >= wall_ns_ / 100)) {
            add_list(depth + 1, shapes, 3, [&](const Entry& shape) {
                add(depth + 1, shape.details->shape, shape, 0, is_single() ? "" : "the time of one");
            });
        }
    }

    void add_commands(const std::string& label, Subject total, Subject each) {
        const Entries names = with_variant(all(each), false);
        const Entries variants = with_variant(all(each), true);
        for (const Entry& entry : all(total)) {
            if (total == Subject::all_kernels || !names.empty()) {
                add(0, label, entry, wall_ns_);
            }
        }
        add_list(1, names, 15, [&](const Entry& name) {
            add_command(1, full_name(*name.details), name);
            add_list(2, parts_of(*name.details, variants), 8,
                     [&](const Entry& variant) { add_command(2, variant.details->variant, variant); });
        });
    }

    void add_busy_time() {
        const Entries devices = with_variant(all(Subject::device_busy), true);
        const Entries& kernels = all(Subject::all_kernels);
        for (const Entry& busy : with_variant(all(Subject::device_busy), false)) {
            // If only kernels ran, and one after another, this row would repeat theirs.
            const Number sum = busy.measurement->sum();
            const bool repeats = !kernels.empty() && kernels.front().measurement->sum() == sum && devices.empty();
            if (!repeats || (busy.measurement->count() == 1 && sum > 0)) {
                add(0, devices.empty() ? "device busy" : "devices busy", busy, devices.empty() ? wall_ns_ : 0);
            }
        }
        for (const Entry& device : devices) {
            add(1, device.details->variant, device, wall_ns_);
        }
    }

    void add_idle_time() {
        const Entries& causes = all(Subject::device_idle);
        if (const std::optional<Measurement> total = idle_total(test_)) {
            add(0, "device idle", {causes.front().key, &*total, &total->details(), total->mean()}, wall_ns_);
        } else if (!causes.empty()) {
            table_.grid.add({test_.overhead_of_timed_calls() > 0 ? "device idle, when timed" : "device idle"});
        }
        const double whole = all(Subject::wall_time).empty() ? 0 : wall_ns_ + test_.overhead_of_timed_calls();
        for (const Entry& cause : causes) {
            add(1, cause.details->name, cause, whole);
        }
    }

    void add_regions() {
        if (!all(Subject::region).empty()) {
            table_.grid.add({"regions"});
        }
        const double whole = all(Subject::wall_time).empty() ? 0 : wall_ns_ + test_.overhead_of_timed_calls();
        add_list(1, all(Subject::region), 15, [&](const Entry& region) {
            add(1, region.details->name, region, whole);
            for (const Entry& device : parts_of(*region.details, all(Subject::region_device))) {
                add(2, "on the device", device, whole);
            }
        });
    }

    void add_host_time() {
        // Under advice, the causes of idle time say the same more briefly.
        if (all(Subject::phase).empty() || (test_.advice && !style_.everything && !style_.for_page)) {
            return;
        }
        // Shares are of the phases' sum, since with several processes that is more than the wall time.
        double whole = 0;
        for (const Entry& phase : all(Subject::phase)) {
            whole += phase.median;
        }
        table_.grid.add({test_.overhead_of_timed_calls() > 0 ? "host time, when timed" : "host time"});
        for (std::size_t i = 0; i < phase_labels.size(); ++i) {
            for (const Entry& phase : all(Subject::phase)) {
                if (phase.details->name == phase_labels[i].first) {
                    add(1, phase_labels[i].second, phase, whole);
                    table_.bars.push_back(bar_of("host", phase_labels[i].second, *phase.measurement, i));
                }
            }
            if (i == index_of(Phase::building)) {
                add_list(2, all(Subject::build), 4, [&](const Entry& build) {
                    add(2, join_present({build.details->variant, build.details->name}, ": "), build, whole);
                });
            }
        }
        if (!all(Subject::call).empty()) {
            table_.grid.add({"OpenCL calls"});
        }
        add_list(1, all(Subject::call), 6, [&](const Entry& call) { add(1, call.details->name, call, whole); });
    }

    /// A bar is a mean, because bars are stacked and medians do not add up.
    static Bar bar_of(const char* group, const std::string& label, const Measurement& time, std::size_t shade = 0) {
        return {group, label, time.details().subject, shade, time.mean(), mark_of(time)};
    }

    /// The wall time is split only if the whole busy time of a single device is known.
    void add_wall_bars() {
        if (all(Subject::wall_time).empty()) {
            return;
        }
        const Measurement& wall = *all(Subject::wall_time).front().measurement;
        const Measurement* const busy = test_.total_of(Subject::device_busy);
        if (busy == nullptr || all(Subject::device_busy).size() > 1 || busy->details().partial ||
            busy->count() != wall.count() || busy->mean() > wall.mean()) {
            table_.bars.push_back(bar_of("wall clock", "wall clock", wall));
            return;
        }
        table_.bars.push_back(bar_of("wall clock", "device busy", *busy));
        table_.bars.push_back({"wall clock", "host alone", Subject::other, 0, wall.mean() - busy->mean(),
                               mark_of(busy->details().estimated ? *busy : wall)});
    }

    void add_device_bars() {
        constexpr std::size_t shades = 6;
        const Entries kernels = with_variant(all(Subject::kernel), false);
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            const Bar bar = bar_of("device", full_name(*kernels[i].details), *kernels[i].measurement, i);
            if (i < shades) {
                table_.bars.push_back(bar);
            } else {
                Bar& rest = table_.bars.back();
                rest.label = std::to_string(i + 2 - shades) + " more kernels";
                rest.ns += bar.ns;
                rest.mark = std::max(rest.mark, bar.mark); // An estimate's "~" outranks ">".
            }
        }
        if (const Measurement* const total = test_.total_of(Subject::all_kernels);
            total != nullptr && kernels.empty()) {
            table_.bars.push_back(bar_of("device", "kernels", *total));
        }
        if (const Measurement* const total = test_.total_of(Subject::all_transfers)) {
            table_.bars.push_back(bar_of("device", "transfers", *total));
        }
    }

    const TestResult& test_;
    const TableStyle& style_;
    std::map<Subject, Entries> by_subject_;
    double wall_ns_ = 0;
    bool is_hiding_ = false; ///< The rows that are being added lie past the cut of a list.
    Table table_;
};

} // namespace

Table time_table(const TestResult& test, const TableStyle& style) {
    return TimeTableBuilder{test, style}.build();
}

} // namespace clgauge::detail
