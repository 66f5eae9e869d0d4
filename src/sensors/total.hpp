// Chooses rails that add up without counting anything twice.
#pragma once

#include "sensors/energy_trace.hpp"

namespace clgauge::detail {

/// Best first.
enum class Health {
    works,
    silent,     ///< it may yet work: asleep, failing to read, or standing still
    at_zero,    ///< a counter that has never moved
    unreadable, ///< for good
};

struct Candidate {
    std::optional<Coverage> coverage;
    Health health = Health::works;
};

/// `works` says whether the trace gave what was wanted of it.
Candidate candidate_of(const FoundRail& rail, const EnergyTrace& trace, bool works);

struct TotalChoice {
    std::vector<bool> counts;
    std::vector<std::size_t> lacks; ///< rails that ought to count, and have no stand-in
};

/// Only rails that are at least as healthy as `worst` count.
TotalChoice choose_total(std::vector<Candidate> rails, Health worst);

} // namespace clgauge::detail
