#include "report/kernel_remarks.hpp"

#include "report/table_model.hpp"
#include "results/grid_fill.hpp"
#include "results/text.hpp"

#include <fmt/format.h>

namespace clgauge::detail {
namespace {

std::string peak_remark(std::optional<double> share, const char* if_over) {
    return share ? fmt::format(" ({} of peak{})", percent_text(*share), *share >= 1.005 ? if_over : "") : "";
}

/// Returns the measurement of that subject with the most time, among those of the same kernel as `details`.
const Measurement* longest_of_kernel(const TestResult& test, const Details& details, Subject subject) {
    const Measurement* longest = nullptr;
    for (const auto& [key, measurement] : test.measurements) {
        const Details& other = measurement.details();
        if (other.subject == subject && measurement.kind() != Measurement::Kind::stamp && other.name == details.name &&
            other.region == details.region && other.variant == details.variant &&
            (longest == nullptr || measurement.sum() > longest->sum())) {
            longest = &measurement;
        }
    }
    return longest;
}

std::string grid_remark(const std::string& shape, const KernelResources& resources, bool everything) {
    const std::optional<GridFill> fill = grid_fill(shape, resources);
    std::vector<std::string> parts;
    if (fill && fill->units_share && (fill->starves_units() || (everything && fill->groups))) {
        const double count = fill->groups.value_or(fill->work_items);
        parts.push_back(fmt::format("{:.0f} {}{} for {}", count, fill->groups ? "group" : "item", count != 1 ? "s" : "",
                                    counted(resources.compute_units.value_or(0), "unit")));
    }
    if (fill && fill->lanes_share.value_or(1) < 1 && fill->group_size && (fill->wastes_lanes() || everything)) {
        parts.push_back(fmt::format("local size {:.0f} is no multiple of {}", *fill->group_size,
                                    resources.work_group_multiple.value_or(0)));
    }
    return join_present(parts, ", ");
}

std::string memory_remark(std::optional<std::uint64_t> bytes, const char* kind) {
    return bytes > 0U ? amount_text(static_cast<double>(bytes.value_or(0)), "B") + " " + kind : "";
}

} // namespace

std::string bytes_remark(const Throughput& rates) {
    return rates.bytes_per_second
               ? rate_text(*rates.bytes_per_second, "B") + peak_remark(rates.bandwidth_share, ", so from a cache")
               : "";
}

std::string flops_remark(const Throughput& rates) {
    return rates.flops_per_second ? flop_rate_text(*rates.flops_per_second) +
                                        peak_remark(rates.arithmetic_share, ", so not all done as floats")
                                  : "";
}

std::string kernel_remark(const TestResult& test, const Measurement& measurement, bool everything) {
    const Details& details = measurement.details();
    const KernelResources& resources = details.resources;
    if (details.subject == Subject::shape) {
        const Measurement* const kernel = longest_of_kernel(test, details, Subject::kernel);
        return kernel != nullptr ? grid_remark(details.shape, kernel->details().resources, everything) : "";
    }
    if (details.subject != Subject::kernel) {
        return {};
    }
    const std::string spills = memory_remark(resources.spilled_bytes, "spilled");
    if (everything) { // Its shapes then have rows of their own.
        return join_present({resources.registers ? counted(*resources.registers, "register") : "", spills,
                             memory_remark(resources.private_bytes, "private"),
                             memory_remark(resources.local_bytes, "local")},
                            ", ");
    }
    const Measurement* const all = test.total_of(Subject::all_kernels);
    if (all == nullptr || 20 * measurement.sum() < all->sum()) {
        return {};
    }
    // Means are compared, since sampling and batches scale the sums of a kernel and of its shapes differently.
    const Measurement* const shape = longest_of_kernel(test, details, Subject::shape);
    const bool is_typical =
        shape != nullptr && 2 * shape->mean() * test.per_call(shape->details().calls.value_or(0)) > measurement.mean();
    return join_present({spills, is_typical ? grid_remark(shape->details().shape, resources, false) : ""}, ", ");
}

} // namespace clgauge::detail
