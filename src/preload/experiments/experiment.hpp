// Puts an experiment of `clgauge advise` between the hooks and the driver. Other runs pay nothing for that.
#pragma once

#include "opencl/recorder.hpp"
#include "opencl/symbol_table.hpp"

#include <vector>

namespace clgauge::detail {

/// Call it before the process makes its first OpenCL object.
void begin_experiment(Experiment experiment);

/// Names a function that the hooks are to call in place of the driver's.
struct Diversion {
    template <typename Entry>
    Diversion(Entry, typename Entry::Pointer replacement)
        : function(Entry::name), address(reinterpret_cast<Address>(replacement)) {}

    Function function;
    Address address;
};
using Diversions = std::vector<Diversion>;

Diversions buffer_pool_diversions();
Diversions program_cache_diversions();
Diversions inspection_diversions();

inline std::array<std::atomic<Address>, function_count> diverted_from{};

/// Returns the driver's function. It is known only once the replacement has been called.
template <typename Entry>
typename Entry::Pointer undiverted(Entry) {
    return reinterpret_cast<typename Entry::Pointer>(diverted_from[index_of(Entry::name)].load());
}

/// Adds diversions that call `forget` just before the program gives up its last reference to a context, which the
/// objects that an experiment holds would keep alive.
Diversions with_end_of_contexts(Diversions diversions, void (*forget)(cl_context));

/// Counts a call that a pool or a cache has answered.
void count_served_call();

} // namespace clgauge::detail
