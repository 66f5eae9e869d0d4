// Chooses rails that add up without counting anything twice.
#pragma once

#include "sensors/energy_trace.hpp"

namespace clgauge::detail {

/// The best state is listed first.
enum class Health {
    works,
    silent,     ///< It may yet work: it is asleep, fails to read, or stands still.
    at_zero,    ///< It is a counter that has never moved.
    unreadable, ///< It can never be read.
};

struct Candidate {
    std::optional<Coverage> coverage;
    Health health = Health::works;
};

/// `works` says whether the trace gave what was wanted of it.
Candidate candidate_of(const FoundRail& rail, const EnergyTrace& trace, bool works);

struct TotalChoice {
    std::vector<bool> counts;
    std::vector<std::size_t> lacks; ///< These rails ought to count but do not, and no other covers them.
};

/// Only rails that are at least as healthy as `worst` count.
TotalChoice choose_total(std::vector<Candidate> rails, Health worst);

} // namespace clgauge::detail
