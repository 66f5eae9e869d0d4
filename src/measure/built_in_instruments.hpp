// Lists clgauge's own instruments.
#pragma once

#include "instruments/replay.hpp"

#include <clgauge/registry.hpp>

namespace clgauge::detail {

/// An instrument with neither `replay` nor `watch` works only inside the program that it measures.
struct CatalogEntry : InstrumentEntry {
    std::optional<Replay> replay = {};
    std::unique_ptr<MachineWatcher> (*watch)(const Settings&) = nullptr;
};

/// They start in this order and stop in reverse, so the wall clock, which is last, sees no other instrument's work.
std::vector<CatalogEntry> built_in_instruments();

} // namespace clgauge::detail
