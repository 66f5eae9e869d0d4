// Allocates a ledger's tallies, timelines and histograms from its block.
#include "record/ledger.hpp"

#include <cstring>

namespace clgauge::detail {
namespace {

// Records take whole cache lines, so that no two queues write to the same line.
constexpr std::size_t rounded(std::size_t size) {
    return (size + 63) / 64 * 64;
}

} // namespace

Ledger::Ledger(Mapping block) : block_(std::move(block)) {
    clear();
}

void Ledger::clear() {
    construct(&header());
    used_ = rounded(sizeof(ledger::Header));
    sequence_ = 1;
    kernels_.clear();
    devices_.clear();
    stacks_.clear();
    modules_.clear();
    stack_bytes_ = 0;
}

std::uint32_t Ledger::reserve(std::size_t size, std::size_t end) {
    std::uint64_t offset = used_.load(std::memory_order_relaxed);
    while (offset + size <= end) {
        if (used_.compare_exchange_weak(offset, offset + rounded(size), std::memory_order_relaxed)) {
            return static_cast<std::uint32_t>(offset);
        }
    }
    return 0;
}

ledger::Text Ledger::write(std::string_view text) {
    const ledger::Ref<char> first{text.empty() ? 0 : reserve(text.size(), usual_end())};
    if (!first) {
        return {};
    }
    std::memcpy(&at(first), text.data(), text.size());
    return {first, static_cast<std::uint32_t>(text.size())};
}

bool Ledger::admits_shape(const TallyKey& key) {
    const std::lock_guard guard{mutex_};
    std::set<Shape>& shapes = kernels_[key.kernel].shapes;
    // The second half of the block is kept for totals, which must stay whole.
    if (used_.load(std::memory_order_relaxed) > block_.size() / 2) {
        return false;
    }
    if (shapes.size() < limits::shapes) {
        shapes.insert(key.shape);
    }
    return shapes.count(key.shape) != 0;
}

Ledger::SharedTimeline& Ledger::timeline_of(const DeviceDescription& device) {
    const std::lock_guard guard{mutex_};
    const auto [entry, is_new] = devices_.try_emplace(&device);
    SharedTimeline& shared = entry->second;
    if (is_new) {
        const auto timeline = make<ledger::Timeline>();
        shared.timeline = timeline ? &at(timeline) : nullptr;
        shared.device = make<ledger::Device>();
        if (shared.device) {
            at(shared.device) = {
                write(device.name),   write(device.type),     write(device.vendor), write(device.version),
                write(device.driver), write(device.platform), device.ordinal,       timeline,
                write(device.pci),    write(device.uuid)};
        }
    }
    return shared;
}

bool Ledger::admits_stack_bytes(std::size_t size) {
    stack_bytes_ += rounded(size);
    return stack_bytes_ <= block_.size() / 16 && used_.load(std::memory_order_relaxed) <= block_.size() / 2;
}

StackId Ledger::add_stack(const Stack* stack) {
    if (stack == nullptr) {
        return StackId::none;
    }
    const std::lock_guard guard{mutex_};
    const auto [entry, is_new] = stacks_.try_emplace(stack, StackId::none);
    const ScriptLine& script = stack->script;
    const std::size_t frame_bytes = stack->frames.size() * sizeof(ledger::StoredFrame);
    if (!is_new || !admits_stack_bytes(frame_bytes + script.file.size() + script.function.size() + 192)) {
        return entry->second;
    }
    const auto stored = make<ledger::StoredStack>();
    const ledger::Ref<ledger::StoredFrame> frames{reserve(frame_bytes, usual_end())};
    if (!stored || !frames) {
        return StackId::none;
    }
    ledger::StoredFrame* place = &at(frames);
    for (const StackFrame& frame : stack->frames) {
        ledger::Ref<ledger::StoredModule>& module = modules_[frame.module];
        if (!module) {
            module = make<ledger::StoredModule>();
            if (!module) {
                return StackId::none;
            }
            at(module) = {write(frame.module->path), write(frame.module->identity)};
        }
        new (place++) ledger::StoredFrame{frame.address, module};
    }
    at(stored) = {frames, static_cast<std::uint32_t>(stack->frames.size()), write(script.file), write(script.function),
                  script.line};
    return entry->second = StackId{stored.offset};
}

void Ledger::count_stack(ledger::Tally& tally, const Stack* stack, std::uint64_t weight) {
    const StackId id = add_stack(stack);
    ledger::Ref<ledger::StackCount> count = tally.last_stack;
    std::uint32_t others = 0;
    for (; count && at(count).stack != id; count = at(count).earlier) {
        ++others;
    }
    if (!count && id != StackId::none && others < ledger::StackCount::most) {
        const std::lock_guard guard{mutex_};
        count = admits_stack_bytes(sizeof(ledger::StackCount)) ? make<ledger::StackCount>() : count;
        if (count) {
            at(count) = {0, 0, id, tally.last_stack};
            std::atomic_signal_fence(std::memory_order_release); // The program may be killed at any instruction.
            tally.last_stack = count;
        }
    }
    if (count) {
        ++at(count).seen;
        at(count).weight += weight;
    }
}

void Ledger::add_to_histogram(ledger::Tally& tally, const ledger::Interval* first, const ledger::Interval* last) {
    const std::uint64_t pivot = tally.count == 0 ? tally.pivot = first->end - first->start : tally.pivot;
    std::uint64_t sum = 0;
    std::uint64_t min = tally.min;
    std::uint64_t max = tally.max;
    double squares = 0;
    for (const ledger::Interval* interval = first; interval != last; ++interval) {
        const std::uint64_t duration = interval->end - interval->start;
        const std::size_t bucket = Sketch::index_of(static_cast<std::int64_t>(duration));
        ledger::Ref<ledger::Octave>& octave = tally.octaves[bucket / Sketch::steps];
        if (!octave) {
            octave = make<ledger::Octave>();
        }
        if (octave) {
            ++at(octave)[bucket % Sketch::steps];
        } else {
            ++tally.unbinned;
        }
        const double distance = static_cast<double>(static_cast<std::int64_t>(duration)) -
                                static_cast<double>(static_cast<std::int64_t>(pivot));
        squares += distance * distance;
        min = std::min(min, duration);
        max = std::max(max, duration);
        sum += duration;
    }
    tally.squares += squares;
    tally.min = min;
    tally.max = max;
    tally.sum += sum;
    tally.count += static_cast<std::uint64_t>(last - first);
}

ledger::Tally* Ledger::add_tally(const TallyKey& key) {
    const ledger::Ref<ledger::Device> device = timeline_of(*key.device).device;
    const std::lock_guard guard{mutex_};
    ledger::Ref<ledger::Kernel> kernel;
    if (key.kernel != nullptr) {
        ledger::Ref<ledger::Kernel>& known = kernels_[key.kernel].record;
        if (!known) {
            known = make<ledger::Kernel>();
            if (known) {
                at(known) = {write(key.kernel->name), write(key.kernel->options), key.kernel->program,
                             key.kernel->binary, key.kernel->resources};
            }
        }
        kernel = known;
    }
    const ledger::Text region = key.region != nullptr ? write(*key.region) : ledger::Text{};
    const auto ref = make<ledger::Tally>();
    if (!ref || !device || (key.kernel != nullptr && !(kernel && at(kernel).name.first)) ||
        (key.region != nullptr && region.size != key.region->size())) {
        return nullptr;
    }
    ledger::Tally& tally = at(ref);
    tally.sequence = next_sequence();
    tally.kind = key.kind;
    tally.kernel = kernel;
    tally.device = device;
    tally.region = region;
    tally.shape = key.shape;
    tally.thread = key.thread;
    tally.earlier = {header().last_tally.load(std::memory_order_relaxed)};
    header().last_tally.store(ref.offset, std::memory_order_release);
    return &tally;
}

} // namespace clgauge::detail
