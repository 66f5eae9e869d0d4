// Counts a queue's commands as they are enqueued.
#include "opencl/lane.hpp"

#include "opencl/python_frames.hpp"
#include "opencl/stacks.hpp"
#include "opencl/symbol_table.hpp"
#include "record/journal.hpp"

namespace clgauge::detail {
namespace {

/// This is SplitMix64, whose output has no period that a pattern of launches could fall in with.
std::uint64_t next_random(std::uint64_t& state) {
    std::uint64_t mixed = state += golden_ratio;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31U);
}

Fault lack_of_event(Lane::Properties queue) {
    return queue.is_profiled ? Fault::no_event : queue.if_unprofiled;
}

} // namespace

Shape shape_of(const Command& command) {
    Shape shape;
    shape.dimensions = command.dimensions;
    for (cl_uint i = 0; i < command.dimensions; ++i) {
        shape.global[i] = command.global[i];
        shape.local[i] = command.local != nullptr ? command.local[i] : 0;
    }
    return shape;
}

std::size_t Lane::KeyHash::operator()(const TallyKey& key) const {
    std::uint64_t hash = reinterpret_cast<std::uintptr_t>(key.kernel) + index_of(key.kind);
    hash = hash * golden_ratio + reinterpret_cast<std::uintptr_t>(key.region);
    for (std::size_t i = 0; i < 3; ++i) {
        hash = hash * golden_ratio + key.shape.global[i] + (key.shape.local[i] << 32U);
    }
    return hash;
}

Lane::Lane(KernelCatalog& kernels, Ledger* ledger, std::uint64_t number, std::uint64_t seed)
    : kernels_(kernels), ledger_(ledger), number_(number), random_(next_random(seed) ^ (number << 32U)) {}

void Lane::bind(cl_command_queue queue, const Binding& binding, Properties properties) {
    const Turn turn{collector_, Turn::IfTaken::wait};
    if (turn) {
        place_intervals(Effort::thorough);
    }
    const std::lock_guard guard{lock_};
    if (binding.device != binding_.device) {
        recent_ = {};
        timeline_ = nullptr;
    }
    binding_ = binding;
    properties_ = properties;
    rules_ = {};
    setter = Setter::unknown;
    keeps_flag = has_batches_ = false;
    read_clock();
    state_ = State::idle;
    routine_launches_ = 0;
    queue_.store(queue, std::memory_order_release);
}

void Lane::unbind() {
    const Turn turn{collector_, Turn::IfTaken::wait};
    queue_ = nullptr;
}

cl_command_queue Lane::retain_queue() {
    const Turn turn{collector_, Turn::IfTaken::wait};
    cl_command_queue bound = queue();
    return bound != nullptr && real_cl.clRetainCommandQueue(bound) == CL_SUCCESS ? bound : nullptr;
}

const Lane::CachedTally& Lane::cached_tally_for(const Command& command) {
    const bool is_kernel = command.kind == CommandKind::kernel;
    CachedTally& recent =
        recent_[is_kernel ? slot_of<recent_bits>(command.kernel) : (1U << recent_bits) + index_of(command.kind)];
    const std::uint32_t epoch = kernels_.epoch_of(command.kernel);
    if (!recent.matches(command, epoch)) {
        look_up_tally(command, recent, epoch);
    }
    return recent;
}

TallyKey Lane::key_of(const Command& command) {
    const std::lock_guard guard{lock_};
    return cached_tally_for(command).key;
}

void Lane::look_up_tally(const Command& command, CachedTally& recent, std::uint32_t epoch) {
    const KernelIdentity* kernel =
        recent.kernel == command.kernel && recent.epoch == epoch ? recent.key.kernel : nullptr;
    if (kernel == nullptr && command.kind == CommandKind::kernel) {
        lock_.unlock();
        kernel = &kernels_.identify(command.kernel, binding_.device_id);
        lock_.lock();
    }
    const TallyKey key{command.kind, kernel, command.region, binding_.device, shape_of(command), command.thread};
    recent = {command.kernel, epoch, ledger_ != nullptr ? tally_of(key) : nullptr, key};
}

ledger::Tally* Lane::tally_of(TallyKey key) {
    auto known = tallies_.find(key);
    if (known == tallies_.end() && key.kernel != nullptr && !ledger_->admits_shape(key)) {
        key.shape = {Shape::merged, {}, {}};
        known = tallies_.find(key);
    }
    if (known != tallies_.end()) {
        return known->second;
    }
    ledger::Tally* const tally = ledger_->add_tally(key);
    if (tally != nullptr) {
        tally->lane = static_cast<std::uint32_t>(number_);
        tally->in_order = is_in_order();
        tally->has_our_flag = properties().has_our_flag;
        tally->keeps_flag = tally->has_our_flag && keeps_flag;
        takes_stacks_.store(ledger_->takes_stacks, std::memory_order_relaxed);
        if (!ledger_->takes_stacks) {
            tally->next_stack = UINT64_MAX;
            tally->callers.words.fill(UINT64_MAX);
        }
        tallies_.emplace(key, tally);
    }
    return tally;
}

bool Lane::is_used_only_by(const ThreadTags& threads) {
    const std::lock_guard guard{lock_};
    return !tallies_.empty() && std::all_of(tallies_.begin(), tallies_.end(),
                                            [&](const auto& entry) { return threads.has(entry.first.thread); });
}

bool Lane::samples_launch(const Command& command, std::uint32_t one_in) {
    const std::lock_guard guard{lock_};
    const ledger::Tally* const tally = cached_tally_for(command).tally;
    // Launches are sampled in bursts, since on NVIDIA one that is timed alone reads 4% longer. Any launch may open a
    // burst, so each has the same chance.
    if (((next_random(random_) >> 32U) * one_in * limits::sampled_burst >> 32U) == 0) {
        left_in_burst_ = limits::sampled_burst;
    }
    const bool is_in_burst = left_in_burst_ != 0;
    left_in_burst_ -= is_in_burst ? 1 : 0;
    return is_in_burst || has_batches_ || tally == nullptr || tally->timed() < limits::always_timed;
}

ledger::Ref<ledger::Sample> Lane::keep_sample(ledger::Tally& tally, std::uint64_t index) {
    constexpr std::size_t block_size = std::tuple_size_v<ledger::SampleBlock>;
    ledger::Ref<ledger::SampleBlock>& block = tally.blocks[index / block_size];
    if (!block) {
        block = ledger_->make<ledger::SampleBlock>();
    }
    if (!block) {
        return {};
    }
    ledger::Sample& sample = ledger_->at(block)[index % block_size];
    sample.sequence = ledger_->next_sequence();
    return ledger_->ref_to(sample);
}

ledger::Ref<ledger::Launch> Lane::log_launch(ledger::Tally& tally, const Enqueued& enqueued) {
    ledger::Header& header = ledger_->header();
    const std::uint32_t number = header.launch_count.fetch_add(1, std::memory_order_relaxed);
    if (number >= limits::logged_launches) {
        logging_.store(false, std::memory_order_relaxed);
        return {};
    }
    const auto ref = enqueued.timed ? ledger_->make<ledger::Launch>() : ledger::Ref<ledger::Launch>{};
    if (ref) {
        ledger::Launch& launch = ledger_->at(ref);
        launch.tally = ledger_->ref_to(tally);
        launch.host_before = enqueued.host_before;
        launch.host_after = enqueued.host_after;
        launch.fault = enqueued.event != nullptr ? Fault::unfinished : lack_of_event(properties());
        header.launches[number] = ref;
    }
    return ref;
}

/// Returns whether the lane keeps the event.
bool Lane::count(ledger::Tally* tally, const Command& command, const Enqueued& enqueued) {
    if (tally == nullptr) {
        if (ledger_ != nullptr) {
            ledger_->header().lost.fetch_add(1, std::memory_order_relaxed);
        }
        return false;
    }
    const std::uint64_t index = tally->timed();
    tally->skipped += enqueued.timed ? 0U : 1U;
    ++tally->calls;
    tally->framed += enqueued.is_in_frame ? 1U : 0U;
    if (enqueued.is_programs_event) {
        count_programs_event(*tally, enqueued.event != nullptr);
    }
    ledger::Ref<ledger::Launch> launch;
    if (command.kind != CommandKind::kernel) {
        tally->bytes += enqueued.bytes.value_or(0);
        tally->unsized += enqueued.bytes ? 0U : 1U;
    } else if (is_logging()) {
        launch = log_launch(*tally, enqueued);
    }
    if (enqueued.joins_trail) {
        trails_enqueues_.store(true, std::memory_order_relaxed);
        trail_.add_enqueued(*ledger_, *tally, enqueued.timed ? enqueued.not_before : 0);
    }
    ends_with_skipped_ = !enqueued.timed;
    if (!enqueued.timed) {
        ++skipped_;
        return false;
    }
    last_timed_ = enqueued.not_before;
    const bool keeps = enqueued.event != nullptr && in_flight() < limits::in_flight;
    if (keeps) {
        Pending& pending = incoming_.emplace_back(enqueued.event, tally, enqueued.not_before);
        pending.sample = index < ledger::Tally::kept ? keep_sample(*tally, index) : ledger::Ref<ledger::Sample>{};
        pending.launch = launch;
        pending.entry = enqueued.entry;
        pending.opening = enqueued.opening;
    } else {
        ++tally
              ->refusals[index_of(enqueued.event != nullptr ? Fault::too_many_in_flight : lack_of_event(properties()))];
    }
    return keeps;
}

std::uint64_t Lane::weigh_stack(ledger::Tally& tally, std::uint64_t caller, std::uint64_t script_position) {
    constexpr std::uint64_t all_taken = 8;
    constexpr std::uint64_t longest_gap = 1U << 15U;
    bool is_new = tally.callers.add(caller);
    is_new = (script_position != 0 && tally.callers.add(caller ^ script_position)) || is_new;
    std::uint64_t weight = is_new ? 1 : 0;
    if (tally.calls > tally.next_stack) {
        weight = tally.calls - tally.weighed;
        // The gaps grow with the count, and are random so that they never fall in step with the program's loop.
        const std::uint64_t gaps = tally.calls < all_taken ? 1 : std::min(tally.calls / 4, longest_gap);
        tally.next_stack = tally.calls + next_random(stack_random_) % gaps;
    }
    tally.weighed += weight;
    tally.routine_until = tally.timed() >= ledger::Tally::kept ? tally.next_stack : 0;
    return weight;
}

void Lane::take_stack(const Command& command, std::uint64_t weight) {
    const Stack* const stack = current_stack();
    const std::lock_guard guard{lock_};
    // The tally is looked up again, since the ledger may have changed meanwhile.
    if (ledger::Tally* const tally = cached_tally_for(command).tally; tally != nullptr && tally->weighed != 0) {
        ledger_->count_stack(*tally, stack, weight);
    }
}

void Lane::record(const Command& command, const Enqueued& enqueued, std::uint32_t wanted) {
    const std::uint64_t script_position = takes_stacks_.load(std::memory_order_relaxed) ? python_position() : 0;
    lock_.lock();
    ledger::Tally* const tally = cached_tally_for(command).tally;
    const bool kept = count(tally, command, enqueued);
    const std::uint64_t weight = tally != nullptr ? weigh_stack(*tally, command.caller, script_position) : 0;
    bool due =
        incoming_.size() >= batch_size || (!kept && enqueued.event != nullptr && ++unkept_events_ % batch_size == 0);
    if (wanted != wanted_seen_.load(std::memory_order_relaxed)) {
        wanted_seen_.store(wanted, std::memory_order_relaxed);
        due = (!std::exchange(collected_since_tick_, false) && wanted >= wants::tick) || due;
    }
    lock_.unlock();
    for (cl_event event : {enqueued.event, enqueued.opening}) {
        if (!kept && event != nullptr) {
            real_cl.clReleaseEvent(event);
        }
    }
    if (!kept && enqueued.entry != nullptr) {
        Journal::finished(enqueued.entry, {});
    }
    if (weight != 0) {
        take_stack(command, weight);
    }
    if (due) {
        collect(Effort::quick);
    }
}

void Lane::allow_routine_launches(bool calls_are_timed) {
    if (is_logging() || !is_profiled() || routine_launches_.load(std::memory_order_relaxed) != 0) {
        return;
    }
    std::uint32_t count = batch_size;
    if (calls_are_timed) {
        const std::uint32_t untimed = untimed_launches_.load(std::memory_order_relaxed);
        count = std::min(count, untimed);
        untimed_launches_.store(untimed - count, std::memory_order_relaxed);
    }
    routine_launches_.store(count, std::memory_order_relaxed);
}

void Lane::launch_took(Function function, std::uint64_t ns, Phase during) {
    constexpr std::uint64_t slow_ns = 1000;
    constexpr std::uint32_t quick_streak = 16;
    const std::lock_guard guard{lock_};
    if (ledger_ == nullptr) {
        return;
    }
    ledger::LaunchTime& time = ledger_->header().launch_times[number_ % ledger_->header().launch_times.size()];
    const auto& functions = ledger::LaunchTime::functions;
    const auto which =
        static_cast<std::size_t>(std::find(functions.begin(), functions.end(), function) - functions.begin());
    time.counts[which].fetch_add(1, std::memory_order_relaxed);
    time.ns[which].fetch_add(ns, std::memory_order_relaxed);
    time.during[index_of(during)].fetch_add(ns, std::memory_order_relaxed);
    quick_launches_ = ns < slow_ns ? std::min(quick_launches_ + 1, quick_streak) : 0;
    if (quick_launches_ == quick_streak) {
        untimed_launches_.store(4095, std::memory_order_relaxed);
        time.partial[which].store(true, std::memory_order_relaxed);
    }
}

} // namespace clgauge::detail
