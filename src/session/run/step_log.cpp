#include "session/run/step_log.hpp"

namespace clgauge::detail {
namespace {

StepKind step_kind_of(CommandKind kind) {
    switch (kind) {
    case CommandKind::kernel:
        return StepKind::launch;
    case CommandKind::write:
        return StepKind::write;
    case CommandKind::read:
        return StepKind::read;
    case CommandKind::map:
        return StepKind::map;
    case CommandKind::migrate:
        return StepKind::migrate;
    default:
        return StepKind::on_device;
    }
}

bool is_one_of(Function function, std::initializer_list<Function> functions) {
    return std::find(functions.begin(), functions.end(), function) != functions.end();
}

bool allocates_shared_memory(Function function) {
    using F = Function;
    return is_one_of(function, {F::clSVMAlloc, F::clSVMAllocARM, F::clHostMemAllocINTEL, F::clSharedMemAllocINTEL});
}

StepKind step_kind_of(Function function, Phase phase) {
    using F = Function;
    using K = StepKind;
    if (is_about_memory(function)) {
        const bool frees = is_one_of(function, {F::clReleaseMemObject, F::clSVMFree, F::clSVMFreeARM, F::clMemFreeINTEL,
                                                F::clMemBlockingFreeINTEL});
        return frees ? K::release : function == F::clCreateSubBuffer ? K::other : K::allocate;
    }
    if (is_one_of(function,
                  {F::clCreateKernel, F::clCreateKernelsInProgram, F::clGetProgramInfo, F::clReleaseProgram})) {
        return K::use_program;
    }
    if (phase == Phase::building) {
        return is_one_of(function, {F::clBuildProgram, F::clCompileProgram, F::clLinkProgram}) ? K::build
                                                                                               : K::create_program;
    }
    return phase == Phase::waiting                                                                 ? K::wait
           : is_one_of(function, {F::clCreateContext, F::clCreateContextFromType})                 ? K::create_context
           : is_one_of(function, {F::clCreateCommandQueue, F::clCreateCommandQueueWithProperties}) ? K::create_queue
           : function == F::clReleaseContext                                                       ? K::release_context
           : function == F::clReleaseCommandQueue                                                  ? K::release_queue
                                                                                                   : K::other;
}

} // namespace

bool StepLog::keeps(std::uint32_t number) const {
    const std::uint32_t stretch = number / Steps::stretch;
    return stretch < whole_stretches_ || (stretch - whole_stretches_) % spacing_ == 0;
}

void StepLog::add(const Step& step) {
    const std::uint32_t stretch = step.origin.number / Steps::stretch;
    later_calls_ += stretch >= whole_stretches_ ? 1 : 0;
    std::vector<Step>& kept = steps_.kept;
    while (stretch >= whole_stretches_ + std::uint64_t{whole_stretches_} * spacing_) {
        spacing_ *= 2;
        const auto is_dropped = [&](const Step& each) { return !keeps(each.origin.number); };
        kept.erase(std::remove_if(kept.begin(), kept.end(), is_dropped), kept.end());
    }
    // The numbers come from another process, and wrap in the end.
    if (keeps(step.origin.number) && kept.size() < std::size_t{2} * whole_stretches_ * Steps::stretch) {
        kept.push_back(step);
    }
}

void StepLog::count_transfer(const Step& step, StackId source) {
    constexpr std::size_t most_tallies = 1 << 16;
    const std::pair key{step.origin.stack, step.bytes};
    if (transfers_.size() >= most_tallies && transfers_.count(key) == 0) {
        return;
    }
    TransferTally& tally = transfers_[key];
    ++tally.all;
    tally.uninspected += step.kind == StepKind::write && !step.has(call_mark::was_inspected) ? 1U : 0U;
    tally.held_already += step.has(call_mark::is_held_already) ? 1U : 0U;
    if (step.has(call_mark::was_read_back)) {
        ++tally.in_round_trips;
        ++transfers_[{source, key.second}].in_round_trips;
    }
}

void StepLog::command(const CommandEvent& event) {
    const CommandLabel& label = *event.label;
    const Execution run = event.execution.value_or(event.batch.value_or(Execution{}));
    const Step step{step_kind_of(label.kind),
                    event.blocks,
                    static_cast<std::uint16_t>(label.index),
                    event.origin,
                    event.thread,
                    label.queue,
                    event.from,
                    event.to,
                    run.start,
                    run.end,
                    event.bytes.value_or(0)};
    if (step.kind == StepKind::launch && steps_.launches.count(step.label) == 0) {
        steps_.launches[step.label] = {label.name, label.shape};
    } else if (step.kind == StepKind::write || step.kind == StepKind::read) {
        count_transfer(step, event.source);
    }
    bool& is_in_order = steps_.is_in_order.try_emplace(label.queue, true).first->second;
    is_in_order = is_in_order && label.in_order;
    add(step);
}

void StepLog::call(const CallEvent& event) {
    Step step{event.function ? step_kind_of(*event.function, event.phase) : StepKind::use_program,
              event.phase == Phase::waiting,
              0,
              event.origin,
              event.thread,
              static_cast<std::uint32_t>(event.queue.value_or(Step::any_queue)),
              event.from,
              event.to};
    step.bytes = event.bytes.value_or(0);
    step.object = event.object.value_or(0);
    if (step.is_upload()) {
        count_transfer(step, StackId::none);
    }
    steps_.shares_memory = steps_.shares_memory || step.has(call_mark::shares_host_memory) ||
                           (event.function && allocates_shared_memory(*event.function));
    add(step);
}

Steps StepLog::steps(const LedgerView& ledger) const {
    Steps steps = steps_;
    std::sort(steps.kept.begin(), steps.kept.end(),
              [](const Step& a, const Step& b) { return a.origin.number < b.origin.number; });
    const auto place_of = [&](StackId stack) -> const Steps::Place& {
        const auto [place, is_new] = steps.places.try_emplace(stack);
        return is_new ? place->second = {ledger.site(stack), ledger.fingerprint(stack),
                                         ledger.passes_through(stack, {"libopencv_core", "cv2."}),
                                         ledger.passes_through(stack, {"_cl."})}
                      : place->second;
    };
    const std::uint32_t whole_until = whole_stretches_ * Steps::stretch - 1;
    double later_kept = 0;
    for (const Step& step : steps.kept) {
        place_of(step.origin.stack);
        later_kept += step.origin.number > whole_until ? 1 : 0;
    }
    if (spacing_ > 1 && later_kept > 0) {
        steps.whole_until = whole_until;
        steps.later_weight = static_cast<double>(later_calls_) / later_kept;
    }
    for (const auto& [key, tally] : transfers_) {
        if (key.first != StackId::none) { // Unlike calls share that id.
            steps.transfers[{place_of(key.first).fingerprint, key.second}] = tally;
        }
    }
    return steps;
}

} // namespace clgauge::detail
