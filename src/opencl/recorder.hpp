// Receives what the hooks report. Each copy of clgauge in a process makes one recorder, at its first OpenCL call.
#pragma once

#include "opencl/build_recorder.hpp"
#include "opencl/host_timer.hpp"
#include "opencl/queue_registry.hpp"
#include "record/journal.hpp"
#include "record/memory_tracker.hpp"
#include "record/region_names.hpp"

namespace clgauge::detail {

class Recorder {
public:
    /// It is never destroyed, since programs call OpenCL from static destructors. A forked child gets a new one.
    static Recorder& instance() {
        Recorder* const existing = instance_.load(std::memory_order_acquire);
        return existing != nullptr ? *existing : create();
    }
    static Recorder* if_created() { return instance_.load(std::memory_order_acquire); }

    /// An eager recorder reads events whenever the program learns that commands have finished, in case it then dies.
    Recorder(const ledger::RecordingSettings& given, bool eager);

    std::uint32_t wanted() const { return settings.wants.load(std::memory_order_relaxed); }
    bool wants(std::uint32_t any_of) const { return (wanted() & any_of) != 0; }
    bool is_eager() const { return eager_.load(std::memory_order_relaxed); }
    void set_eager(bool eager) { eager_ = eager; }

    /// Makes the journal when it is first needed. Returns null if there is no room for one.
    Journal* journal() {
        Journal* const existing = journal_.load(std::memory_order_acquire);
        return existing != nullptr ? existing : create_journal();
    }

    /// Returns whether a command that this thread enqueues now goes into the journal.
    static bool journals_command(std::uint32_t wanted) {
        return (wanted & wants::timeline) != 0 ||
               ((wanted & wants::regions) != 0 && frame_of(RegionNames::innermost()) != no_frame);
    }

    void region_ended(const RegionLink& link, std::uint64_t end) {
        if (Journal* const events =
                wants(wants::regions) && link.begin >= settings.from && end <= settings.until ? journal() : nullptr) {
            events->region(link, regions.path_of(link), end);
        }
    }

    /// Writes the part of a call that lies inside the measured window into the journal.
    void call_returned(std::optional<Function> function, Phase phase, std::uint64_t from, std::uint64_t to,
                       const journal::Operands& operands);

    /// Once it returns, nothing writes to the old ledger. Host time is split at `now`.
    /// The running commands of the threads `continuing` move to the new ledger.
    void switch_to(Ledger* ledger, std::uint64_t now, const ThreadTags& continuing = {});

    bool takes_stacks() {
        const std::lock_guard guard{mutex_};
        return ledger_ != nullptr && ledger_->takes_stacks;
    }
    StackId add_stack(const Stack* stack) {
        const std::lock_guard guard{mutex_};
        return ledger_ != nullptr ? ledger_->add_stack(stack) : StackId::none;
    }

    void rejected(Function function, cl_int code, cl_kernel kernel);
    /// This is no rejection, since a program may be probing. It explains a later one of that kernel.
    void argument_refused(cl_kernel kernel, ledger::RefusedArgument argument);
    ledger::Rejections take_rejections();
    bool has_rejections();
    void note_opencv();

    /// `queue` need not be a valid handle, since the function's parameters are not known.
    void unknown_command_enqueued(std::string_view function, cl_command_queue queue);
    void note_blind_spot(std::uint32_t spot);
    bool has_blind_spot(std::uint32_t spot) const { return (blind_spots_ & spot) != 0; }

    /// Returns whether a call that a library makes by name arrives at our hooks.
    static bool hooks_are_live();
    /// clFlush calls this for a null queue. If it returns true, the call is our probe and must go no further.
    static bool takes_probe();

    /// Arranges to read events when the program exits, before the driver shuts down. Call once a queue exists.
    void collect_at_exit();
    /// Returns whether the exit handlers have begun, after which a driver may be gone.
    bool is_exiting() const { return is_exiting_; }
    /// Says that the program is ending, and that the caller reads the last events instead of our exit handler.
    void take_over_exit() { is_exiting_ = true, collects_at_exit_ = false; }

    /// It is called when the driver has added its exit handlers.
    static inline std::atomic<void (*)()> after_first_queue{nullptr};
    /// It is called when a forked child first needs a recorder. The child's other threads wait for it.
    static inline std::atomic<void (*)()> at_start_in_child{nullptr};

    const ledger::RecordingSettings& settings;
    KernelCatalog kernels;
    BuildRecorder builds{settings};
    QueueRegistry queues;
    RegionNames regions;
    HostTimer host;
    MemoryTracker memory;
    std::atomic<std::int64_t> open_user_events{0};
    ledger::Progress* progress = nullptr; ///< Only `clgauge advise` has one made.

private:
    static Recorder& create();
    Journal* create_journal();

    static inline std::atomic<Recorder*> instance_{nullptr};

    std::atomic<bool> eager_;
    std::atomic<Journal*> journal_{nullptr};
    std::mutex journal_creation_;
    std::atomic<bool> has_exit_handler_{false};
    std::atomic<bool> collects_at_exit_{false};
    std::atomic<bool> is_exiting_{false};
    std::atomic<std::uint32_t> blind_spots_{0};
    std::mutex mutex_;
    Ledger* ledger_ = nullptr;
    ledger::Rejections rejections_;
    std::map<cl_kernel, ledger::RefusedArgument> refused_arguments_;
};

/// It is defined once for the linked library, and once for the library that `clgauge run` preloads.
Recorder* make_recorder();

} // namespace clgauge::detail
