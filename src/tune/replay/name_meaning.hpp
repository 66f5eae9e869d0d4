// Tells from the name of a column or a measurement what it holds, and whether more of it is better.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::detail {

enum class NameKind {
    unknown,  ///< The names of parameters are of this kind.
    time,     ///< It is how long a point ran, as `time_ms` is.
    quantity, ///< It is another thing that people tune for, as `energy` and `GFLOP/s` are.
    detail,   ///< It is measured on the side, as `compile_time` and a profiler's counters are.
    size,     ///< It is a global or a local size, which KTT derives from the parameters.
    label,    ///< It says what was tuned, as `Kernel name` does.
    index,    ///< It numbers the rows.
    note,     ///< It is a comment, a date or a list of samples.
    status,   ///< It says whether the point worked.
    error,    ///< It says what went wrong, if anything did.
};

NameKind kind_of_name(std::string_view name);

enum class Better { unknown, less, more };

Better better_of(std::string_view name, std::string_view unit);

/// A unit of time has one short name, however a file spells it.
struct UnitOfTime {
    const char* name;
    double ns;
};
std::optional<UnitOfTime> unit_of_time(std::string_view unit);

/// Holds what `--objective` says: a name, `min:` or `max:` with a name or without one, or nothing.
struct AskedObjective {
    /// A text that is one of `names` is taken whole.
    AskedObjective(const std::string& text, const std::vector<std::string>& names);

    std::string name;
    Better better = Better::unknown;
    std::optional<std::size_t> index; ///< The name is at this place in `names`, perhaps in another case.
};

} // namespace clgauge::detail
