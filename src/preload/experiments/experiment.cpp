#include "preload/experiments/experiment.hpp"

#include "os/per_process.hpp"

namespace clgauge::detail {
namespace {

std::array<Address, function_count> replacements{};
void (*forget_context)(cl_context) = nullptr;

struct ContextReferences {
    std::mutex mutex;
    std::map<cl_context, std::uint64_t> beyond_first;
};

cl_int retain_counted_context(cl_context context) {
    const cl_int status = undiverted(real_cl.clRetainContext)(context);
    ContextReferences& references = PerProcess<ContextReferences>::instance();
    const std::lock_guard guard{references.mutex};
    references.beyond_first[context] += status == CL_SUCCESS ? 1 : 0;
    return status;
}

cl_int release_counted_context(cl_context context) {
    ContextReferences& references = PerProcess<ContextReferences>::instance();
    if (std::unique_lock guard{references.mutex}; references.beyond_first[context]-- == 0) {
        references.beyond_first.erase(context);
        guard.unlock();
        forget_context(context);
    }
    return undiverted(real_cl.clReleaseContext)(context);
}

} // namespace

void begin_experiment(Experiment experiment) {
    const Diversions diversions = experiment == Experiment::buffer_pool     ? buffer_pool_diversions()
                                  : experiment == Experiment::program_cache ? program_cache_diversions()
                                  : experiment == Experiment::inspection    ? inspection_diversions()
                                                                            : Diversions{};
    for (const Diversion& diversion : diversions) {
        replacements[index_of(diversion.function)] = diversion.address;
    }
    divert_entry_point = [](Function function, Address found) {
        diverted_from[index_of(function)] = found;
        return replacements[index_of(function)] != nullptr ? replacements[index_of(function)] : found;
    };
}

Diversions with_end_of_contexts(Diversions diversions, void (*forget)(cl_context)) {
    forget_context = forget;
    diversions.emplace_back(real_cl.clRetainContext, retain_counted_context);
    diversions.emplace_back(real_cl.clReleaseContext, release_counted_context);
    return diversions;
}

void count_served_call() {
    if (ledger::Progress* const progress = Recorder::instance().progress;
        progress != nullptr && progress->served++ == 0) {
        progress->first_served = progress->calls.load();
    }
}

} // namespace clgauge::detail
