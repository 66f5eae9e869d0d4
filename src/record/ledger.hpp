// Writes records into a ledger's block.
#pragma once

#include "os/mapping.hpp"
#include "os/spin_lock.hpp"
#include "record/device_description.hpp"
#include "record/kernel_identity.hpp"
#include "record/ledger_layout.hpp"

#include <map>
#include <mutex>
#include <set>

namespace clgauge::detail {

/// Tells one tally of a queue from another. The pointers are interned, and are never freed.
struct TallyKey {
    CommandKind kind = CommandKind::kernel;
    const KernelIdentity* kernel = nullptr;
    const std::string* region = nullptr;
    const DeviceDescription* device = nullptr;
    Shape shape;
    ThreadTag thread{};

    friend bool operator==(const TallyKey& a, const TallyKey& b) {
        return a.kind == b.kind && a.kernel == b.kernel && a.region == b.region && a.device == b.device &&
               a.shape == b.shape && a.thread == b.thread;
    }
};

class Ledger {
public:
    static constexpr std::size_t usual_size = std::size_t{128} << 20U;
    static constexpr std::size_t least_size = std::size_t{1} << 20U;

    /// All the queues of a device share its timeline.
    struct SharedTimeline {
        SpinLock lock;
        ledger::Timeline* timeline = nullptr;
        ledger::Ref<ledger::Device> device;
        std::uint64_t first_lane = UINT64_MAX;
    };

    explicit Ledger(Mapping block);

    /// Forgets every record. No thread may be writing meanwhile.
    void clear();

    ledger::Header& header() const { return at(ledger::Ref<ledger::Header>{}); }
    const Mapping& block() const { return block_; }

    template <typename T>
    T& at(ledger::Ref<T> ref) const {
        return *reinterpret_cast<T*>(block_.data() + ref.offset);
    }

    /// Returns a null reference when the block is full.
    template <typename T>
    ledger::Ref<T> make() {
        const ledger::Ref<T> ref{reserve(sizeof(T), std::is_same_v<T, ledger::Octave> ? block_.size() : usual_end())};
        if (ref) {
            construct(&at(ref));
        }
        return ref;
    }

    /// Says whether the block can afford a large record that no total needs.
    bool has_room_to_spare() const { return used_.load(std::memory_order_relaxed) + least_size < block_.size() / 4; }

    ledger::Text write(std::string_view text);
    std::uint64_t next_sequence() { return sequence_.fetch_add(1, std::memory_order_relaxed); }

    /// Returns whether the kernel may have a tally for this shape. If not, it must use `Shape::merged`.
    bool admits_shape(const TallyKey& key);

    /// Returns null when the block is full.
    ledger::Tally* add_tally(const TallyKey& key);
    /// Adds the commands that come after the tally's kept samples. Their durations must be below 2^63.
    void add_to_histogram(ledger::Tally& tally, const ledger::Interval* first, const ledger::Interval* last);
    SharedTimeline& timeline_of(const DeviceDescription& device);

    /// Copies the stack into the block, once. Returns `StackId::none` for null, and when stacks have had their share.
    StackId add_stack(const Stack* stack);
    /// Notes that a command came from the stack, and that it stands for `weight` commands.
    void count_stack(ledger::Tally& tally, const Stack* stack, std::uint64_t weight);

    bool takes_stacks = true; ///< It may change only while the ledger is not in use.

    template <typename T>
    ledger::Ref<T> ref_to(const T& record) const {
        return {static_cast<std::uint32_t>(reinterpret_cast<const std::byte*>(&record) - block_.data())};
    }

private:
    struct KernelEntry {
        ledger::Ref<ledger::Kernel> record;
        std::set<Shape> shapes;
    };

    template <typename T>
    static void construct(T* place) {
        new (place) T{};
    }
    static void construct(ledger::Timeline* place) { new (place) ledger::Timeline; }

    /// The block's last eighth is kept for histograms, so that the kernels which have a tally keep true medians.
    std::size_t usual_end() const { return block_.size() / 8 * 7; }
    /// Returns 0 if the record would reach past `end`.
    std::uint32_t reserve(std::size_t size, std::size_t end);

    /// Returns whether stacks may have this much more of the block. They never crowd out totals. It needs `mutex_`.
    bool admits_stack_bytes(std::size_t size);

    Mapping block_;
    std::mutex mutex_;
    std::map<const KernelIdentity*, KernelEntry> kernels_;
    std::map<const DeviceDescription*, SharedTimeline> devices_;
    std::map<const Stack*, StackId> stacks_;
    std::map<const ModuleFile*, ledger::Ref<ledger::StoredModule>> modules_;
    std::size_t stack_bytes_ = 0;
    alignas(64) std::atomic<std::uint64_t> used_{0};
    std::atomic<std::uint64_t> sequence_{0};
};

} // namespace clgauge::detail
