// The instruments that --instruments can name.
#pragma once

#include "results/results.hpp"

#include <clgauge/registry.hpp>

namespace clgauge::detail {

struct InstrumentChoice {
    InstrumentEntry entry;
    std::optional<TimeUnit> unit;
    bool is_required = true; ///< named, and not only a part of `all`
};

/// The program's own, then the built-in ones. Throws `Error` if two share a name.
std::vector<InstrumentEntry> all_instruments();

/// In the catalog's order. Throws `Error` for a name that is not known.
std::vector<InstrumentChoice> choose_instruments(const std::vector<std::string>& names);

} // namespace clgauge::detail
