// Holds what is recorded of one queue. No lock is shared between queues, and none is held over a driver call.
#pragma once

#include "opencl/driver_quirks.hpp"
#include "opencl/kernel_catalog.hpp"
#include "os/steady_time.hpp"
#include "record/ledger.hpp"
#include "record/stamp_rules.hpp"
#include "record/trail.hpp"

#include <optional>
#include <unordered_map>

namespace clgauge::detail {

struct JournalEntry;

/// Describes a command as its hook sees it, before the driver is called.
struct Command {
    CommandKind kind = CommandKind::kernel;
    cl_kernel kernel = nullptr;
    cl_uint dimensions = 0;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
    const std::string* region = nullptr;
    bool is_input = false; ///< It brings data to the device.
    ThreadTag thread = own_thread_tag;
    std::uint64_t caller = 0; ///< It comes from `caller_of_hook`.
};

/// Returns a number that tells most of a hook's callers apart. The depth of the stack does so behind many a wrapper.
/// Every function between the hook and this one must be inlined.
[[gnu::always_inline]] inline std::uint64_t caller_of_hook() {
    return reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) ^
           reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) << 12U;
}

Shape shape_of(const Command& command);

/// Holds what is known of a command once the driver has accepted it.
struct Enqueued {
    cl_event event = nullptr;   ///< The lane releases this and `opening`.
    cl_event opening = nullptr; ///< The end of this marker, if there is one, stands for the command's start.
    bool timed = true;
    bool is_programs_event = false; ///< The program asked for an event itself.
    bool is_in_frame = false;
    bool joins_trail = false;     ///< It joins the trail at once, and not when it is booked.
    std::uint64_t not_before = 0; ///< The steady clock showed this at some time before the call.
    std::optional<std::uint64_t> bytes;
    std::uint64_t host_before = 0; ///< It is 0 if the call was not timed.
    std::uint64_t host_after = 0;
    JournalEntry* entry = nullptr; ///< The lane marks it as finished.
};

/// A lane outlives its queue and is then given to another, so a stale pointer to one is never dangerous.
class alignas(64) Lane {
public:
    struct Binding {
        const DeviceDescription* device = nullptr;
        cl_device_id device_id = nullptr;
        DriverQuirks quirks;
        std::uint64_t tick = 0; ///< The device states this as its timer's resolution, in ns.
    };
    /// The program may change these while the queue lives.
    struct alignas(4) Properties {
        bool in_order = true;
        bool is_profiled = true;
        bool has_our_flag = false; ///< The queue profiles only because clgauge asked for that.
        Fault if_unprofiled = Fault::queue_too_old;
    };
    /// Says whether the driver has clSetCommandQueueProperty.
    enum class Setter : std::uint8_t { unknown, present, missing };
    enum class Effort { quick, thorough };

    Lane(KernelCatalog& kernels, Ledger* ledger, std::uint64_t number, std::uint64_t seed);

    void bind(cl_command_queue queue, const Binding& binding, Properties properties);
    /// Returns once no `retain_queue` is under way.
    void unbind();
    cl_command_queue queue() const { return queue_.load(std::memory_order_acquire); }
    /// Returns the queue with a reference for the caller, or null if it has been released.
    cl_command_queue retain_queue();
    Properties properties() const { return properties_.load(std::memory_order_relaxed); }
    void set_properties(Properties properties) { properties_ = properties; }
    bool is_profiled() const { return properties().is_profiled; }
    bool is_in_order() const { return properties().in_order; }
    const DriverQuirks& quirks() const { return binding_.quirks; }
    std::uint64_t number() const { return number_; }
    const DeviceDescription* device() const { return binding_.device; }

    /// Returns the steady time that was last read for this queue. It is a free lower bound for an enqueue's time.
    std::uint64_t last_clock() const { return last_clock_.load(std::memory_order_relaxed); }
    std::uint64_t read_clock() {
        const std::uint64_t now = steady_ns();
        last_clock_.store(now, std::memory_order_relaxed);
        return now;
    }

    TallyKey key_of(const Command& command);
    /// Decides at random whether this launch is timed under --sample.
    bool samples_launch(const Command& command, std::uint32_t one_in);
    void record(const Command& command, const Enqueued& enqueued, std::uint32_t wanted);

    /// A launch is routine if it needs only an event: it is not sampled, logged or timed, and `wanted` is as before.
    bool takes_routine_launch(std::uint32_t wanted) {
        const std::uint32_t left = routine_launches_.load(std::memory_order_relaxed);
        if (left == 0 || wanted != wanted_seen_.load(std::memory_order_relaxed)) {
            return false;
        }
        routine_launches_.store(left - 1, std::memory_order_relaxed);
        return true;
    }
    void allow_routine_launches(bool calls_are_timed);

    /// Does the work of `record` for a launch like its kernel's last one. Returns false if `record` is needed.
    [[gnu::always_inline]] bool record_repeat(const Command& launch, cl_event event, bool is_programs_event,
                                              std::uint64_t not_before) {
        const std::lock_guard guard{lock_};
        CachedTally& recent = recent_[slot_of<recent_bits>(launch.kernel)];
        if (!recent.matches(launch, kernels_.epoch_of(launch.kernel)) ||
            recent.tally->calls >= recent.tally->routine_until || !recent.knows(launch.caller) ||
            incoming_.size() >= batch_size - 1 || held_count_ > limits::in_flight / 2 || event == nullptr) {
            return false;
        }
        ++recent.tally->calls;
        if (is_programs_event) {
            count_programs_event(*recent.tally, true);
        }
        incoming_.emplace_back(event, recent.tally, not_before);
        return true;
    }

    /// Reads and releases the events that have finished. A quick call gives up if another thread is collecting.
    void collect(Effort effort);
    /// Collects for the last time into the old ledger. A command that is still running stays unfinished there, unless
    /// one of the threads `continuing` enqueued it.
    void switch_to(Ledger* ledger, const ThreadTags& continuing);
    /// Returns whether the current ledger has commands of this queue, and all are from those threads.
    bool is_used_only_by(const ThreadTags& threads);
    bool holds(cl_event event);
    bool has_events() {
        const std::lock_guard guard{lock_};
        return in_flight() != 0;
    }

    /// Returns whether launches still go into the ledger's log, which needs the host's time around each.
    bool is_logging() const { return logging_.load(std::memory_order_relaxed); }

    /// Two clock reads would double the cost of a quick launch, so launches are timed only while they are slow.
    bool times_next_launch() {
        const std::uint32_t left = untimed_launches_.load(std::memory_order_relaxed);
        if (left != 0) {
            untimed_launches_.store(left - 1, std::memory_order_relaxed);
        }
        return left == 0;
    }
    void launch_took(Function function, std::uint64_t ns, Phase during);

    /// Notes that the queue may hold commands that nobody has waited for.
    void mark_busy() {
        if (state_.load(std::memory_order_relaxed) != State::busy) {
            state_.store(State::busy, std::memory_order_relaxed);
            used.store(true, std::memory_order_relaxed);
        }
    }
    /// Call before a wait for the whole queue, and pass the result to `mark_finished` after it.
    std::uint64_t mark_finishing() {
        advance(State::busy, State::finishing);
        const std::lock_guard guard{lock_};
        return retired_ + in_flight();
    }
    void mark_finished(std::uint64_t held);
    /// Notes that the program has seen this event finish, and so, in an in-order queue, all those before it.
    void mark_awaited(cl_event event);
    bool is_idle() const { return state_.load() == State::idle; }

    std::atomic<bool> used{false};
    std::atomic<Setter> setter{Setter::unknown};
    std::atomic<bool> keeps_flag{false}; ///< The driver cannot switch the queue's profiling off.
    /// On a device whose kernels can enqueue others, a command ends only with the last of those.
    std::atomic<cl_profiling_info> end_stamp{CL_PROFILING_COMMAND_END};
    std::atomic<int> references{0};                   ///< It counts the program's references to the queue.
    alignas(64) std::atomic<std::thread::id> maker{}; ///< Every thread reads this and `next`, so they lie apart.
    Lane* next = nullptr;

private:
    enum class State : std::uint8_t { idle, busy, finishing };
    // Reading events while the queue runs makes NVIDIA's launches a sixth slower, so a sync gets the first chance.
    // Many thousands of unreleased events slow that driver too.
    static constexpr std::uint32_t batch_size = 2048;
    static constexpr unsigned recent_bits = 6;

    struct Pending {
        Pending(cl_event held, ledger::Tally* counted_in, std::uint64_t earliest)
            : event(held), tally(counted_in), not_before(earliest) {}

        cl_event event;
        ledger::Tally* tally;
        std::uint64_t not_before;
        ledger::Ref<ledger::Sample> sample;
        ledger::Ref<ledger::Launch> launch;
        JournalEntry* entry = nullptr;
        cl_event opening = nullptr;

        /// Returns whether only its duration is needed.
        bool is_routine() const {
            return (sample.offset | launch.offset | reinterpret_cast<std::uintptr_t>(entry) |
                    reinterpret_cast<std::uintptr_t>(opening)) == 0;
        }
    };

    /// Caches the tally in which a kernel handle was last counted.
    struct CachedTally {
        cl_kernel kernel = nullptr;
        std::uint32_t epoch = 0;
        ledger::Tally* tally = nullptr;
        TallyKey key;
        std::uint64_t last_caller = 0; ///< The tally has had this one.

        [[gnu::always_inline]] bool knows(std::uint64_t caller) {
            if (caller != last_caller && tally->callers.has(caller)) {
                last_caller = caller;
            }
            return caller == last_caller;
        }

        [[gnu::always_inline]] bool matches(const Command& command, std::uint32_t current_epoch) const {
            if (kernel != command.kernel || epoch != current_epoch || key.region != command.region ||
                tally == nullptr || key.shape.dimensions != command.dimensions || key.thread != command.thread) {
                return false;
            }
            for (cl_uint i = 0; i < command.dimensions; ++i) {
                if (key.shape.global[i] != command.global[i] ||
                    key.shape.local[i] != (command.local != nullptr ? command.local[i] : 0)) {
                    return false;
                }
            }
            return true;
        }
    };

    struct KeyHash {
        std::size_t operator()(const TallyKey& key) const;
    };

    void take_stack(const Command& command, std::uint64_t weight);
    void advance(State from, State to) { state_.compare_exchange_strong(from, to); }

    // These need `lock_` to be held. The first two may release it for a while.
    const CachedTally& cached_tally_for(const Command& command);
    void look_up_tally(const Command& command, CachedTally& recent, std::uint32_t epoch);
    ledger::Tally* tally_of(TallyKey key);
    std::size_t in_flight() const { return incoming_.size() + held_count_; }
    bool count(ledger::Tally* tally, const Command& command, const Enqueued& enqueued);
    /// Returns how many commands the stack of the one just counted will stand for, or 0 if it is not to be taken.
    std::uint64_t weigh_stack(ledger::Tally& tally, std::uint64_t caller, std::uint64_t script_position);
    ledger::Ref<ledger::Sample> keep_sample(ledger::Tally& tally, std::uint64_t index);
    ledger::Ref<ledger::Launch> log_launch(ledger::Tally& tally, const Enqueued& enqueued);

    void count_programs_event(ledger::Tally& tally, bool is_timed) const {
        tally.borrowed += is_timed ? 1U : 0U;
        tally.flagged += properties().has_our_flag ? 1U : 0U;
    }

    // These need the turn `collector_` to be held.
    void read_finished(Effort effort);
    void take_incoming();
    std::uint64_t seen_ended(std::size_t count);
    bool may_ask_status(const Pending& pending, std::size_t place, Effort effort) const;
    std::size_t read_routine_events();
    void read_event(const Pending& pending, cl_int status, std::size_t place);
    void book(const Pending* first, std::size_t count, std::uint64_t seen);
    void book_each(const Pending* first, std::size_t count, std::uint64_t seen);
    void book_one(const Pending& pending, const FinishedCommand& command, std::uint64_t seen);
    bool keeps_trail() const { return (wanted_seen_.load(std::memory_order_relaxed) & wants::trail) != 0; }
    void add_to_trail(const Pending& pending, const FinishedCommand& command);
    void book_batch(const Pending* first, std::size_t leader);
    void bound_skipped_launches();
    void carry_over(Pending& pending, Ledger& old_ledger, const TallyKey& key);
    Ledger::SharedTimeline& timeline();
    void place_intervals(Effort effort);

    alignas(64) std::atomic<cl_command_queue> queue_{nullptr};
    std::atomic<State> state_{State::idle};
    std::atomic<bool> logging_{true};
    std::atomic<bool> takes_stacks_{false};
    std::atomic<std::uint32_t> routine_launches_{0};
    std::atomic<std::uint32_t> wanted_seen_{0};
    std::atomic<std::uint32_t> untimed_launches_{0};
    std::atomic<Properties> properties_{Properties{}};
    std::atomic<std::uint64_t> last_clock_{0};
    Binding binding_;
    KernelCatalog& kernels_;

    SpinLock lock_;
    std::size_t held_count_ = 0;
    std::uint64_t retired_ = 0;             ///< So many events have been held and released.
    std::atomic<std::uint64_t> awaited_{0}; ///< The program has waited for so many of the first events.
    std::uint64_t drained_ = 0;             ///< So many of the first events had ended by `drained_at_`.
    std::uint64_t drained_at_ = 0;
    std::uint32_t unkept_events_ = 0;
    Ledger* ledger_; ///< Changing it takes both `lock_` and `collector_`.
    std::uint64_t number_;
    std::uint64_t random_;
    std::uint64_t stack_random_ = 0; ///< It is apart from `random_`, so that a seed always samples the same launches.
    std::uint32_t quick_launches_ = 0;
    std::uint32_t left_in_burst_ = 0;
    std::uint64_t skipped_ = 0;    ///< Sampling has passed over so many launches in this ledger.
    std::uint64_t last_timed_ = 0; ///< The last timed command was enqueued after this steady time.
    bool ends_with_skipped_ = false;
    std::atomic<bool> has_batches_{false}; ///< Commands have shared their stamps, so none may be skipped.
    bool collected_since_tick_ = false;
    std::vector<Pending> incoming_;
    std::array<CachedTally, (1U << recent_bits) + command_kind_names.size()> recent_{};
    std::unordered_map<TallyKey, ledger::Tally*, KeyHash> tallies_;

    Turn::Owner collector_{};
    std::vector<Pending> held_;
    std::size_t first_held_ = 0;
    std::vector<ledger::Interval> intervals_;
    std::vector<ledger::Interval> scratch_;
    Ledger::SharedTimeline* timeline_ = nullptr;
    std::vector<FinishedCommand> finished_; ///< It is filled only for events that are not routine.
    StampRules rules_;
    TrailWriter trail_; ///< It needs `lock_` instead while `trails_enqueues_` is set.
    std::atomic<bool> trails_enqueues_{false};
};

} // namespace clgauge::detail
