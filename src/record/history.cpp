// Reads the trails of a ledger, and puts their commands on the steady clock.
#include "record/history.hpp"

#include "record/ledger_layout.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace clgauge::detail {
namespace {

/// Returns null if the records would not lie in the block.
template <typename T>
const T* record_in(const Mapping& block, std::uint32_t offset, std::size_t count = 1) {
    const bool fits = offset != 0 && offset % alignof(T) == 0 && offset + sizeof(T) * count <= block.size();
    return fits ? reinterpret_cast<const T*>(block.data() + offset) : nullptr;
}

class TrailReader {
public:
    explicit TrailReader(const Mapping& block) : block_(block) {}

    void add_tally(std::uint32_t offset, const ledger::Tally& tally) {
        CommandType type{tally.kind, command_kind_names[index_of(tally.kind) % command_kind_names.size()]};
        std::string options;
        const auto* const kernel = record_in<ledger::Kernel>(block_, tally.kernel.offset);
        if (kernel != nullptr) {
            type.name = text(kernel->name);
            options = text(kernel->options);
        }
        const auto [known, is_new] = by_identity_.try_emplace(
            {tally.kind, type.name, options, kernel != nullptr ? kernel->program : 0}, queue_.types.size());
        if (is_new) {
            queue_.types.push_back(type);
        }
        CommandType& held = queue_.types[known->second];
        held.reach = std::max(held.reach, tally.reach.commands);
        held.last_end = std::max(held.last_end, tally.reach.end);
        by_tally_[offset] = static_cast<std::uint32_t>(known->second);
        queue_.device = tally.device.offset;
    }

    QueueHistory read(const ledger::Trail& trail) {
        lag_ = trail.lag;
        for (const std::uint32_t offset : trail.excerpts) {
            if (const auto* const excerpt = record_in<ledger::Excerpt>(block_, offset)) {
                add_excerpt(*excerpt);
            }
        }
        for (CommandType& type : queue_.types) {
            type.last_end = type.last_end != 0 ? type.last_end + static_cast<std::uint64_t>(lag_) : 0;
        }
        return std::move(queue_);
    }

private:
    std::string text(ledger::Text text) const {
        const char* const first = record_in<char>(block_, text.first.offset, text.size);
        return first != nullptr ? std::string{first, text.size} : std::string{};
    }

    void add_excerpt(const ledger::Excerpt& excerpt) {
        std::vector<Passage>& passages = queue_.passages;
        const std::uint64_t position = excerpt.position;
        const std::uint32_t size = std::min(excerpt.size, ledger::Excerpt::capacity);
        // A running program may be reusing the excerpt, or adding a tally.
        for (std::uint32_t i = 0; i < size && excerpt.position == position; ++i) {
            const ledger::Step step = excerpt.steps[i];
            const auto type = by_tally_.find(step.tally);
            if (type == by_tally_.end() || (!passages.empty() && position + i < passages.back().end())) {
                return;
            }
            if (passages.empty() || passages.back().end() != position + i) {
                passages.push_back({position + i, {}, {}});
            }
            if (step.start != 0) { // No command starts before it is enqueued, and one on an idle device soon after.
                lag_ = std::max(lag_, static_cast<std::int64_t>(step.not_before - step.start));
            }
            time_ = step.start != 0 ? step.start + static_cast<std::uint64_t>(lag_) : std::max(time_, step.not_before);
            passages.back().types.push_back(type->second);
            passages.back().commands.push_back({time_, step.start, step.ns >= 0 && step.ns < 1e18F ? step.ns : 0});
        }
    }

    const Mapping& block_;
    QueueHistory queue_;
    std::map<std::tuple<CommandKind, std::string, std::string, std::uint64_t>, std::size_t> by_identity_;
    std::unordered_map<std::uint32_t, std::uint32_t> by_tally_;
    std::int64_t lag_ = 0;
    std::uint64_t time_ = 0;
};

} // namespace

std::shared_ptr<const History> read_history(const Mapping& block) {
    const auto& header = *reinterpret_cast<const ledger::Header*>(block.data());
    std::map<std::uint32_t, TrailReader> readers;
    bool is_whole = true;
    std::uint32_t offset = header.last_tally.load(std::memory_order_acquire);
    while (const auto* const tally = record_in<ledger::Tally>(block, offset)) {
        if (const std::uint32_t trail = tally->reach.trail; trail != 0) {
            readers.try_emplace(trail, block).first->second.add_tally(offset, *tally);
        }
        offset = tally->earlier.offset < offset ? tally->earlier.offset : 0;
    }
    if (readers.empty()) {
        return nullptr;
    }
    History history{header.process_start, {}};
    for (auto& [place, reader] : readers) {
        const auto* const trail = record_in<ledger::Trail>(block, place);
        is_whole = is_whole && trail != nullptr && !trail->is_cut;
        if (is_whole) {
            history.queues.push_back(reader.read(*trail));
        }
    }
    return std::make_shared<const History>(is_whole ? std::move(history) : History{});
}

} // namespace clgauge::detail
