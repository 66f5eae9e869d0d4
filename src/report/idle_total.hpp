// Adds up the causes of a device's idle time, for the row that stands over them.
#pragma once

#include "results/results.hpp"

namespace clgauge::detail {

/// Returns nothing unless each cause has one sample, since medians do not add up.
inline std::optional<Measurement> idle_total(const TestResult& test) {
    std::optional<double> ns;
    Details details;
    details.subject = Subject::device_idle;
    for (const auto& [key, cause] : test.measurements) {
        if (cause.details().subject != Subject::device_idle) {
            continue;
        }
        if (cause.count() != 1) {
            return std::nullopt;
        }
        ns = ns.value_or(0) + cause.mean();
        details.estimated = details.estimated || cause.details().estimated;
        details.partial = details.partial || cause.details().partial;
    }
    if (!ns) {
        return std::nullopt;
    }
    Measurement total{*ns, "ns"};
    total.details() = details;
    return total;
}

} // namespace clgauge::detail
