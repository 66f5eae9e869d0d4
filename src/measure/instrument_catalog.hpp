// Finds the instruments that --instruments names.
#pragma once

#include "measure/built_in_instruments.hpp"
#include "options/options.hpp"

#include <clgauge/detail/function_ref.hpp>

namespace clgauge::detail {

struct InstrumentChoice {
    CatalogEntry entry;
    std::optional<TimeUnit> unit;
    bool is_required = true; ///< It was asked for by name, and not only through `all`.
};

/// Returns the program's own instruments, then the built-in ones. Throws `Error` if two share a name.
std::vector<CatalogEntry> all_instruments();

/// Returns the named instruments in the catalog's order. Throws `Error` for a name that is not known.
std::vector<InstrumentChoice> choose_instruments(const std::vector<std::string>& names);
/// Also adds the instruments that a search or a flag about frames needs.
std::vector<InstrumentChoice> choose_instruments(const Options& options);

/// Calls `make`, and returns whether the instrument can work here. If it cannot, this throws `Error` for one that was
/// named, and adds a remark to `left_out` for any other.
bool set_up_instrument(const InstrumentChoice& choice, FunctionRef make, std::vector<std::string>& left_out);

} // namespace clgauge::detail
