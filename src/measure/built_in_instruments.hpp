// The one list of clgauge's own instruments.
#pragma once

#include <clgauge/registry.hpp>

#include <functional>
#include <optional>

namespace clgauge::detail {

struct Recording;

/// Lets an instrument work from outside the program, as `clgauge run` needs.
struct Replay {
    std::uint32_t wanted = 0; ///< the bits of `wants` that must be recorded for it
    std::function<std::unique_ptr<Instrument>(const Recording&)> make;
};

struct CatalogEntry : InstrumentEntry {
    std::optional<Replay> replay = {};
};

/// The last starts last and stops first, so the wall clock sees no other instrument's work.
std::vector<CatalogEntry> built_in_instruments();

} // namespace clgauge::detail
