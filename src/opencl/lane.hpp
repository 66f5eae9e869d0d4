// All that the recorder keeps for one queue. No lock is shared between queues, and none is held over a driver call.
#pragma once

#include "opencl/driver_habits.hpp"
#include "opencl/kernel_catalog.hpp"
#include "os/steady_time.hpp"
#include "record/ledger.hpp"
#include "record/stamp_rules.hpp"

#include <optional>
#include <unordered_map>

namespace clgauge::detail {

struct JournalEntry;

/// A command as its hook sees it.
struct Command {
    CommandKind kind = CommandKind::kernel;
    cl_kernel kernel = nullptr;
    cl_uint dimensions = 0;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
    const std::string* region = nullptr;
    bool is_input = false; ///< it brings data to the device
    ThreadTag thread = own_thread_tag;
};

Shape shape_of(const Command& command);

/// What came of enqueuing it.
struct Enqueued {
    cl_event event = nullptr;   ///< the lane releases it
    cl_event opening = nullptr; ///< a marker whose end stands for the command's start; the lane releases it
    bool timed = true;
    bool is_programs_event = false; ///< the program asked for an event itself
    bool is_in_frame = false;
    std::uint64_t not_before = 0; ///< a steady time before the call
    std::optional<std::uint64_t> bytes;
    std::uint64_t host_before = 0; ///< 0 if the call was not timed
    std::uint64_t host_after = 0;
    JournalEntry* entry = nullptr; ///< the lane finishes it
};

/// A lane outlives its queue and is then given to another, so a stale pointer to one is never dangerous.
class alignas(64) Lane {
public:
    struct Binding {
        const DeviceDescription* device = nullptr;
        DriverHabits habits;
        std::uint64_t tick = 0; ///< the timer's stated resolution
    };
    /// What the program may change while the queue lives.
    struct alignas(4) Properties {
        bool in_order = true;
        bool is_profiled = true;
        bool has_our_flag = false; ///< it profiles only because we asked
        Fault if_unprofiled = Fault::queue_too_old;
    };
    /// Whether the driver has clSetCommandQueueProperty.
    enum class Setter : std::uint8_t { unknown, present, missing };
    enum class Effort { quick, thorough };

    Lane(KernelCatalog& kernels, Ledger* ledger, std::uint64_t number, std::uint64_t seed);

    void bind(cl_command_queue queue, const Binding& binding, Properties properties);
    /// Returns once no `retain_queue` is under way.
    void unbind();
    cl_command_queue queue() const { return queue_.load(std::memory_order_acquire); }
    /// The queue with a reference for the caller, or null if it has gone.
    cl_command_queue retain_queue();
    Properties properties() const { return properties_.load(std::memory_order_relaxed); }
    void set_properties(Properties properties) { properties_ = properties; }
    bool is_profiled() const { return properties().is_profiled; }
    bool is_in_order() const { return properties().in_order; }
    const DriverHabits& habits() const { return binding_.habits; }
    std::uint64_t number() const { return number_; }
    const DeviceDescription* device() const { return binding_.device; }

    /// Returns the steady time that was last read for this queue, which bounds an enqueue at no cost.
    std::uint64_t last_clock() const { return last_clock_.load(std::memory_order_relaxed); }
    std::uint64_t read_clock() {
        const std::uint64_t now = steady_ns();
        last_clock_.store(now, std::memory_order_relaxed);
        return now;
    }

    TallyKey key_of(const Command& command);
    /// Draws lots for --sample.
    bool chooses(const Command& command, std::uint32_t one_in);
    void record(const Command& command, const Enqueued& enqueued, std::uint32_t orders);

    /// A launch is routine if all it needs is an event: no lots, no log, no host time, no new orders.
    bool takes_routine_launch(std::uint32_t orders) {
        const std::uint32_t left = routine_launches_.load(std::memory_order_relaxed);
        if (left == 0 || orders != orders_seen_.load(std::memory_order_relaxed)) {
            return false;
        }
        routine_launches_.store(left - 1, std::memory_order_relaxed);
        return true;
    }
    void allow_routine_launches(bool calls_are_timed);

    /// What `record` does, if the launch is like its kernel's last one and nothing is due. Otherwise nothing.
    [[gnu::always_inline]] bool record_repeat(const Command& launch, cl_event event, bool is_programs_event,
                                              std::uint64_t not_before) {
        const std::lock_guard guard{lock_};
        const Recent& recent = recent_[slot_of<recent_bits>(launch.kernel)];
        if (!recent.matches(launch, kernels_.epoch_of(launch.kernel)) || recent.tally->timed() < ledger::Tally::kept ||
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

    /// Reads and releases the events that have finished. Only a thorough one waits for another thread's.
    void collect(Effort effort);
    /// Collects for the last time into the old ledger. What is still running stays unfinished there, unless one of the
    /// threads `going_on` enqueued it.
    void switch_to(Ledger* ledger, const ThreadTags& going_on);
    /// Whether the commands in the current ledger are all from those threads, and there are some.
    bool is_used_only_by(const ThreadTags& threads);
    bool holds(cl_event event);
    bool has_events() {
        const std::lock_guard guard{lock_};
        return in_flight() != 0;
    }

    /// Whether launches still go into the ledger's log, which wants the host's time around each.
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

    // Whether it may hold commands that nobody has waited for.
    void mark_busy() {
        if (state_.load(std::memory_order_relaxed) != State::busy) {
            state_.store(State::busy, std::memory_order_relaxed);
            used.store(true, std::memory_order_relaxed);
        }
    }
    /// Returns what `mark_finished` takes once the wait for the whole queue is over.
    std::uint64_t mark_finishing() {
        advance(State::busy, State::finishing);
        const std::lock_guard guard{lock_};
        return retired_ + in_flight();
    }
    void mark_finished(std::uint64_t held);
    /// The program has seen that event finish, and so in an in-order queue all before it.
    void mark_awaited(cl_event event);
    bool is_idle() const { return state_.load() == State::idle; }

    std::atomic<bool> used{false};
    std::atomic<Setter> setter{Setter::unknown};
    std::atomic<bool> keeps_flag{false};              ///< the driver cannot switch its profiling off
    std::atomic<int> references{0};                   ///< the program's, to the queue
    alignas(64) std::atomic<std::thread::id> maker{}; ///< these two are read by every thread, so they lie apart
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

        /// Whether its duration is all that anybody wants of it.
        bool is_routine() const {
            return (sample.offset | launch.offset | reinterpret_cast<std::uintptr_t>(entry) |
                    reinterpret_cast<std::uintptr_t>(opening)) == 0;
        }
    };

    /// The tally that a kernel handle last went to.
    struct Recent {
        cl_kernel kernel = nullptr;
        std::uint32_t epoch = 0;
        ledger::Tally* tally = nullptr;
        TallyKey key;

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

    void advance(State from, State to) { state_.compare_exchange_strong(from, to); }

    // With `lock_` held, which the first two may let go of for a while.
    const Recent& recent_for(const Command& command);
    void look_up_tally(const Command& command, Recent& recent, std::uint32_t epoch);
    ledger::Tally* tally_of(TallyKey key);
    std::size_t in_flight() const { return incoming_.size() + held_count_; }
    bool count(const Command& command, const Enqueued& enqueued);
    ledger::Ref<ledger::Sample> keep_sample(ledger::Tally& tally, std::uint64_t index);
    ledger::Ref<ledger::Launch> log_launch(ledger::Tally& tally, const Enqueued& enqueued);

    void count_programs_event(ledger::Tally& tally, bool is_timed) const {
        tally.borrowed += is_timed ? 1U : 0U;
        tally.flagged += properties().has_our_flag ? 1U : 0U;
    }

    // In the collector's turn.
    void read_finished(Effort effort);
    void take_incoming();
    std::uint64_t seen_ended(std::size_t count);
    bool may_ask_status(const Pending& pending, std::size_t place, Effort effort) const;
    std::size_t read_routine_events();
    void read_event(const Pending& pending, cl_int status, std::size_t place);
    void book(const Pending* first, std::size_t count, std::uint64_t seen);
    void book_each(const Pending* first, std::size_t count, std::uint64_t seen);
    void book_one(const Pending& pending, const FinishedCommand& command, std::uint64_t seen);
    void book_batch(const Pending* first, std::size_t leader);
    void bound_skipped_launches();
    void carry_over(Pending& pending, Ledger& old_ledger, const TallyKey& key);
    Ledger::SharedTimeline& timeline();
    void place_intervals(Effort effort);

    alignas(64) std::atomic<cl_command_queue> queue_{nullptr};
    std::atomic<State> state_{State::idle};
    std::atomic<bool> logging_{true};
    std::atomic<std::uint32_t> routine_launches_{0};
    std::atomic<std::uint32_t> orders_seen_{0};
    std::atomic<std::uint32_t> untimed_launches_{0};
    std::atomic<Properties> properties_{Properties{}};
    std::atomic<std::uint64_t> last_clock_{0};
    Binding binding_;
    KernelCatalog& kernels_;

    SpinLock lock_;
    std::size_t held_count_ = 0;
    std::uint64_t retired_ = 0;             ///< events that were held once
    std::atomic<std::uint64_t> awaited_{0}; ///< the program has waited for so many of the first that were held
    std::uint64_t drained_ = 0;             ///< so many of the first had ended by the steady time `drained_at_`
    std::uint64_t drained_at_ = 0;
    std::uint32_t turned_away_ = 0;
    Ledger* ledger_; ///< changed under `lock_` and in the collector's turn
    std::uint64_t number_;
    std::uint64_t random_;
    std::uint32_t quick_launches_ = 0;
    std::uint32_t left_in_burst_ = 0;
    std::uint64_t skipped_ = 0;    ///< launches that sampling has passed over in this ledger
    std::uint64_t last_timed_ = 0; ///< a steady time before the last timed command was enqueued
    bool ends_with_skipped_ = false;
    std::atomic<bool> has_batches_{false}; ///< then a sampled launch would get the time of others too
    bool collected_since_tick_ = false;
    std::vector<Pending> incoming_;
    std::array<Recent, (1U << recent_bits) + command_kind_names.size()> recent_{};
    std::unordered_map<TallyKey, ledger::Tally*, KeyHash> tallies_;

    Turn::Owner collector_{};
    std::vector<Pending> held_;
    std::size_t first_held_ = 0;
    std::vector<ledger::Interval> intervals_;
    std::vector<ledger::Interval> scratch_;
    Ledger::SharedTimeline* timeline_ = nullptr;
    std::vector<FinishedCommand> finished_; ///< filled only when an event that is being read is not routine
    StampRules rules_;
};

} // namespace clgauge::detail
