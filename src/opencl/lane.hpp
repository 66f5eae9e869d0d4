// All that the recorder keeps for one queue. No lock is shared between queues, and none is held over a driver call.
#pragma once

#include "opencl/ledger.hpp"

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
};

Shape shape_of(const Command& command);

/// What came of enqueuing it.
struct Enqueued {
    cl_event event = nullptr; ///< the lane releases it
    bool timed = true;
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
        bool in_order = true;
        std::optional<Fault> unprofiled;
    };
    enum class Effort { quick, thorough };

    Lane(KernelCatalog& kernels, Ledger* ledger, std::uint64_t number, std::uint64_t seed);

    void bind(cl_command_queue queue, const Binding& binding);
    /// Returns once no `retain_queue` is under way.
    void unbind();
    cl_command_queue queue() const { return queue_.load(std::memory_order_acquire); }
    /// The queue with a reference for the caller, or null if it has gone.
    cl_command_queue retain_queue();
    bool is_profiled() const { return !binding_.unprofiled; }
    bool is_in_order() const { return binding_.in_order; }
    std::uint64_t number() const { return number_; }
    const DeviceDescription* device() const { return binding_.device; }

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
    [[gnu::always_inline]] bool record_repeat(const Command& launch, cl_event event) {
        const std::lock_guard guard{lock_};
        const Recent& recent = recent_[slot_of<recent_bits>(launch.kernel)];
        if (!recent.matches(launch, kernels_.epoch_of(launch.kernel)) || recent.tally->timed() < ledger::Tally::kept ||
            incoming_.size() >= batch_size - 1 || held_count_ > limits::in_flight / 2 || event == nullptr) {
            return false;
        }
        ++recent.tally->calls;
        hold(event, recent.tally);
        return true;
    }

    /// Reads and releases the events that have finished. Only a thorough one waits for another thread's.
    void collect(Effort effort);
    /// Collects for the last time into the old ledger. What is still running stays unfinished there.
    void switch_to(Ledger* ledger);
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
    void mark_finishing() { advance(State::busy, State::finishing); }
    void mark_finished() { advance(State::finishing, State::idle); }
    bool is_idle() const { return state_.load() == State::idle; }

    std::atomic<bool> used{false};
    std::atomic<int> references{0};                   ///< the program's, to the queue
    alignas(64) std::atomic<std::thread::id> maker{}; ///< these two are read by every thread, so they lie apart
    Lane* next = nullptr;

private:
    enum class State : std::uint8_t { idle, busy, finishing };
    // Reading events while the queue runs makes NVIDIA's launches a sixth dearer, so a sync gets the first chance.
    // Many thousands of unreleased events slow that driver too.
    static constexpr std::uint32_t batch_size = 2048;
    static constexpr unsigned recent_bits = 6;

    struct Pending {
        cl_event event;
        ledger::Tally* tally;
        ledger::Ref<ledger::Sample> sample;
        ledger::Ref<ledger::Launch> launch;
        JournalEntry* entry;
    };

    /// The tally that a kernel handle last went to.
    struct Recent {
        cl_kernel kernel = nullptr;
        std::uint32_t epoch = 0;
        ledger::Tally* tally = nullptr;
        TallyKey key;

        [[gnu::always_inline]] bool matches(const Command& command, std::uint32_t current_epoch) const {
            if (kernel != command.kernel || epoch != current_epoch || key.region != command.region ||
                tally == nullptr || key.shape.dimensions != command.dimensions) {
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
    ledger::Tally* tally_for(const Command& command);
    ledger::Tally* look_up_tally(const Command& command, Recent& recent, std::uint32_t epoch);
    std::size_t in_flight() const { return incoming_.size() + held_count_; }
    bool count(const Command& command, const Enqueued& enqueued);
    ledger::Ref<ledger::Sample> keep_sample(ledger::Tally& tally, std::uint64_t index);
    ledger::Ref<ledger::Launch> log_launch(ledger::Tally& tally, const Enqueued& enqueued);

    [[gnu::always_inline]] Pending& hold(cl_event event, ledger::Tally* tally) {
        // Field by field: a copy of the whole would stall on the stores that had just built it.
        Pending& pending = incoming_.emplace_back();
        pending.event = event;
        pending.tally = tally;
        return pending;
    }

    // In the collector's turn.
    void read_finished(Effort effort);
    void read_event(const Pending& pending, cl_int status);
    void read_unusual_event(const Pending& pending, std::optional<Fault> fault, ledger::Interval interval);
    void start_run(ledger::Tally* tally);
    void place_intervals(Effort effort);

    alignas(64) std::atomic<cl_command_queue> queue_{nullptr};
    std::atomic<State> state_{State::idle};
    std::atomic<bool> logging_{true};
    std::atomic<std::uint32_t> routine_launches_{0};
    std::atomic<std::uint32_t> orders_seen_{0};
    std::atomic<std::uint32_t> untimed_launches_{0};
    Binding binding_;
    KernelCatalog& kernels_;

    SpinLock lock_;
    std::size_t held_count_ = 0;
    std::uint32_t turned_away_ = 0;
    Ledger* ledger_; ///< changed under `lock_` and in the collector's turn
    std::uint64_t number_;
    std::uint64_t random_;
    std::uint32_t quick_launches_ = 0;
    std::uint32_t left_in_burst_ = 0;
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
    ledger::Tally* run_tally_ = nullptr; ///< of the intervals from `run_start_` on, which are not counted yet
    std::size_t run_start_ = 0;
};

} // namespace clgauge::detail
