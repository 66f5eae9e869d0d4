// The instruments that --instruments can name.
#pragma once

#include "measure/built_in_instruments.hpp"
#include "options/options.hpp"

namespace clgauge::detail {

struct InstrumentChoice {
    CatalogEntry entry;
    std::optional<TimeUnit> unit;
    bool is_required = true; ///< named, and not only a part of `all`
};

/// The program's own, then the built-in ones. Throws `Error` if two share a name.
std::vector<CatalogEntry> all_instruments();

/// In the catalog's order. Throws `Error` for a name that is not known.
std::vector<InstrumentChoice> choose_instruments(const std::vector<std::string>& names);
/// A flag about frames turns their instrument on.
std::vector<InstrumentChoice> choose_instruments(const Options& options);

/// Takes it out, for a caller that does that instrument's work another way.
std::optional<InstrumentChoice> take_instrument(std::vector<InstrumentChoice>& instruments, const std::string& name);

/// The remark for an instrument that cannot work. Throws `Error` if it was asked for by name.
std::string leave_out(const InstrumentChoice& choice, const Unavailable& reason);

} // namespace clgauge::detail
