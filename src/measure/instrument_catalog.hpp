// The instruments that --instruments can name.
#pragma once

#include "measure/built_in_instruments.hpp"
#include "options/options.hpp"

#include <clgauge/detail/function_ref.hpp>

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

/// Calls `make`, and returns whether the instrument can work here. If it cannot, this throws `Error` for one that was
/// named, and adds a remark to `left_out` for any other.
bool set_up_instrument(const InstrumentChoice& choice, FunctionRef make, std::vector<std::string>& left_out);

} // namespace clgauge::detail
