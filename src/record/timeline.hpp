// Keeps the union of a device's busy intervals in bounded memory.
#pragma once

#include "record/ledger_layout.hpp"

#include <vector>

namespace clgauge::detail {

/// Adds a batch. What begins before the horizon is left out, so `placed` falls short and the reader knows to estimate.
/// Returns false, with nothing changed, if the batch reaches back over more than `tail_limit` intervals.
bool place(ledger::Timeline& timeline, std::vector<ledger::Interval>& batch, std::vector<ledger::Interval>& scratch,
           std::size_t tail_limit = SIZE_MAX);

std::uint64_t busy_time(const ledger::Timeline& timeline);
/// Returns the time from the first interval's start to the last one's end.
std::uint64_t span_of(const ledger::Timeline& timeline);
/// Returns the share of the recent commands that followed another closely, so that the device set their pace.
double queued_share(const ledger::Timeline& timeline);

} // namespace clgauge::detail
