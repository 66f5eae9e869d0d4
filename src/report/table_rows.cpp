#include "report/table_rows.hpp"

#include "record/command.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

using Entry = const MeasurementsMap::Entries::value_type*;
using Entries = std::vector<Entry>;

const Details& details_of(Entry entry) {
    return entry->second.details();
}

std::string full_name(const Details& details) {
    return details.region.empty() ? details.name : details.region + "/" + details.name;
}

class RowBuilder {
public:
    RowBuilder(const TestResult& test, bool everything) : test_(test), everything_(everything) {
        for (const auto& entry : test.measurements) {
            by_subject_[entry.second.details().subject].push_back(&entry);
        }
        for (auto& [subject, entries] : by_subject_) {
            if (subject != Subject::other) {
                std::stable_sort(entries.begin(), entries.end(),
                                 [](Entry a, Entry b) { return a->second.median() > b->second.median(); });
            }
        }
        if (const Entries& wall = by_subject_[Subject::wall_time]; !wall.empty()) {
            whole_ = wall.front()->second.median().as<double>();
        }
    }

    std::vector<TableRow> build() {
        for (const Entry wall : by_subject_[Subject::wall_time]) {
            add(0, "wall clock", wall, {});
            rows_.back().remark = has_warning(WarningKind::launch_bound) ? "bound by launching" : "";
        }
        add_overhead();
        add_device_time();
        add_regions();
        add_host_time();
        for (const Entry cpu : by_subject_[Subject::cpu_time]) {
            add(0, "CPU time", cpu, {});
        }
        for (const Subject subject : {Subject::allocated_memory, Subject::peak_memory, Subject::other}) {
            for (const Entry entry : by_subject_[subject]) {
                if (entry->second.kind() != Measurement::Kind::stamp) {
                    add(0, entry->first, entry, {});
                }
            }
        }
        add_overhead_of_other_calls();
        return std::move(rows_);
    }

private:
    void add(int depth, const std::string& label, Entry entry, std::optional<double> whole) {
        const bool has_share = whole && *whole > 0;
        const std::optional<double> share =
            has_share ? std::optional{entry->second.median().as<double>() / *whole} : std::nullopt;
        rows_.push_back({depth, label, entry->first, &entry->second, share, {}, {}});
        if (share >= 1.005) {
            rows_.back().remark = reason_for_excess(entry->second, *whole);
        }
    }

    bool has_warning(WarningKind kind) const {
        return std::any_of(test_.warnings.begin(), test_.warnings.end(),
                           [&](const Warning& warning) { return warning.kind == kind; });
    }

    /// Says how a part can be longer than the wall time.
    const char* reason_for_excess(const Measurement& part, double whole) const {
        const Measurement* const busy = test_.total_of(Subject::device_busy);
        const Measurement* const kernels = test_.total_of(Subject::all_kernels);
        const bool is_of_device = part.details().subject != Subject::region && part.details().subject != Subject::call;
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

    /// Where the wall time holds it, it is a part of that. The host's split has a line of its own for it.
    void add_overhead() {
        for (const Entry overhead : by_subject_[Subject::overhead]) {
            const bool counts = everything_ || overhead->second.median() >= whole_.value_or(0) / 100;
            if (counts && !test_.stop && by_subject_[Subject::phase].empty()) {
                add(whole_ ? 1 : 0, "clgauge's timing", overhead, whole_);
            }
        }
    }

    void add_overhead_of_other_calls() {
        for (const Entry overhead : by_subject_[Subject::overhead]) {
            if (test_.stop && !test_.devices.empty() &&
                (everything_ || overhead->second.median() >= whole_.value_or(0) / 20)) {
                add(0, "added by timing", overhead, {});
                rows_.back().remark = details_of(overhead).estimated ? "" : "not in the wall clock";
            }
        }
    }

    /// Visits the first `most`, and adds one line for the rest.
    template <typename Visit>
    void add_list(int depth, const Entries& entries, std::size_t most, Visit visit) {
        const std::size_t shown = everything_ || entries.size() <= most + 1 ? entries.size() : most;
        TableRow rest{depth, fmt::format("{} more", entries.size() - shown), {}, nullptr, {}, 0, 0.0};
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (i < shown) {
                visit(entries[i]);
            } else {
                *rest.calls += details_of(entries[i]).calls.value_or(0);
                *rest.sum += entries[i]->second.sum().as<double>();
            }
        }
        if (shown < entries.size()) {
            rows_.push_back(rest);
        }
    }

    template <typename Predicate>
    Entries select(Subject subject, Predicate wanted) {
        Entries found;
        for (const Entry entry : by_subject_[subject]) {
            if (wanted(details_of(entry))) {
                found.push_back(entry);
            }
        }
        return found;
    }

    void add_shapes(int depth, const Details& kernel) {
        if (!everything_ || kernel.subject != Subject::kernel) {
            return;
        }
        const Entries shapes = select(Subject::shape, [&](const Details& shape) {
            return shape.name == kernel.name && shape.region == kernel.region && shape.variant == kernel.variant;
        });
        add_list(depth, shapes, 0, [&](Entry shape) { add(depth, details_of(shape).shape, shape, {}); });
    }

    void add_commands(const std::string& label, Subject all, Subject each) {
        const Entries names = select(each, [](const Details& details) { return details.variant.empty(); });
        for (const Entry total : by_subject_[all]) {
            if (all == Subject::all_kernels || !names.empty()) {
                add(0, label, total, whole_);
            }
        }
        add_list(1, names, 15, [&](Entry name) {
            const Details& parent = details_of(name);
            add(1, full_name(parent), name, whole_);
            add_shapes(2, parent);
            const Entries variants = select(each, [&](const Details& details) {
                return !details.variant.empty() && details.name == parent.name && details.region == parent.region;
            });
            add_list(2, variants, 8, [&](Entry variant) {
                add(2, details_of(variant).variant, variant, whole_);
                add_shapes(3, details_of(variant));
            });
        });
    }

    void add_device_time() {
        add_commands("kernels", Subject::all_kernels, Subject::kernel);
        add_commands("transfers", Subject::all_transfers, Subject::transfer);
        const Entries devices =
            select(Subject::device_busy, [](const Details& details) { return !details.variant.empty(); });
        for (const Entry busy :
             select(Subject::device_busy, [](const Details& details) { return details.variant.empty(); })) {
            // With one kind of command in order, it would only repeat a line above.
            const Entries& kernels = by_subject_[Subject::all_kernels];
            const bool repeats =
                !kernels.empty() && kernels.front()->second.sum() == busy->second.sum() && devices.empty();
            if (!repeats || (busy->second.count() == 1 && busy->second.sum() > 0)) {
                add(0, devices.empty() ? "device busy" : "devices busy", busy, devices.empty() ? whole_ : std::nullopt);
            }
        }
        for (const Entry device : devices) {
            add(1, details_of(device).variant, device, whole_);
        }
    }

    void add_regions() {
        const Entries& regions = by_subject_[Subject::region];
        if (!regions.empty()) {
            rows_.push_back({0, "regions", {}, nullptr, {}, {}, {}});
        }
        const std::optional<double> whole = whole_ ? std::optional{*whole_ + test_.overhead_of_timed_calls()} : whole_;
        add_list(1, regions, 15, [&](Entry region) {
            add(1, details_of(region).name, region, whole);
            for (const Entry device : select(Subject::region_device, [&](const Details& details) {
                     return details.name == details_of(region).name;
                 })) {
                add(2, "on the device", device, whole);
            }
        });
    }

    void add_host_time() {
        const Entries& phases = by_subject_[Subject::phase];
        if (phases.empty()) {
            return;
        }
        double sum = 0; // of several processes, it is more than the wall time
        for (const Entry phase : phases) {
            sum += phase->second.median().as<double>();
        }
        constexpr std::array<std::pair<const char*, const char*>, phase_count + 1> labels{
            {{phase_names[0], "building programs"},
             {phase_names[1], "other OpenCL calls"},
             {phase_names[2], "waiting for the device"},
             {phase_names[3], "with a buffer mapped"},
             {phase_names[4], "the rest"},
             {overhead_phase, "clgauge's timing"}}};
        rows_.push_back(
            {0, test_.overhead_of_timed_calls() > 0 ? "host time, when timed" : "host time", {}, nullptr, {}, {}, {}});
        for (const auto& label : labels) {
            for (const Entry entry :
                 select(Subject::phase, [&](const Details& details) { return details.name == label.first; })) {
                add(1, label.second, entry, sum);
            }
        }
        if (const Entries& calls = by_subject_[Subject::call]; !calls.empty()) {
            rows_.push_back({0, "OpenCL calls", {}, nullptr, {}, {}, {}});
            add_list(1, calls, 6, [&](Entry call) { add(1, details_of(call).name, call, sum); });
        }
    }

    const TestResult& test_;
    bool everything_;
    std::map<Subject, Entries> by_subject_;
    std::optional<double> whole_;
    std::vector<TableRow> rows_;
};

} // namespace

std::vector<TableRow> table_rows(const TestResult& test, bool everything) {
    return RowBuilder{test, everything}.build();
}

} // namespace clgauge::detail
