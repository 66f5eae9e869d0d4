// Decides which commands of a queue are kept, and which excerpt gives way to a new one.
#include "record/trail.hpp"

#include <algorithm>

namespace clgauge::detail {
namespace {

ledger::Excerpt& excerpt_at(const Ledger& ledger, std::uint32_t offset) {
    return ledger.at(ledger::Ref<ledger::Excerpt>{offset});
}

} // namespace

ledger::Excerpt* TrailWriter::next_excerpt(Ledger& ledger, std::uint64_t time) {
    auto& offsets = trail_->excerpts;
    if (offsets.back() == 0) {
        const auto ref = ledger.has_room_to_spare() ? ledger.make<ledger::Excerpt>() : ledger::Ref<ledger::Excerpt>{};
        *std::find(offsets.begin(), offsets.end(), 0U) = ref.offset;
        trail_->is_cut = !ref;
        if (ref && offsets[1] != 0) { // A queue that has filled one excerpt is likely to fill the next.
            ledger.block().fault_in(ref.offset, sizeof(ledger::Excerpt));
        }
        return ref ? &ledger.at(ref) : nullptr;
    }
    // The first two stay. Of the others, the one goes that leaves the shortest stretch of time unseen. One in which a
    // tally began is worth more, since a phase may begin there.
    const auto loss = [&](std::size_t i) {
        const std::uint64_t before = excerpt_at(ledger, offsets[i - 1]).time;
        const std::uint64_t after = i + 1 < offsets.size() ? excerpt_at(ledger, offsets[i + 1]).time : time;
        return (after - std::min(after, before)) * (excerpt_at(ledger, offsets[i]).has_new_tally ? 8 : 1);
    };
    std::size_t least = 2;
    for (std::size_t i = least + 1; i < offsets.size(); ++i) {
        least = loss(i) < loss(least) ? i : least;
    }
    ledger::Excerpt& reused = excerpt_at(ledger, offsets[least]);
    reused.size = 0;
    reused.has_new_tally = false;
    std::rotate(offsets.data() + least, offsets.data() + least + 1, offsets.data() + offsets.size());
    return &reused;
}

void TrailWriter::keep_step(Ledger& ledger, ledger::Tally& tally, const ledger::Step& step, std::uint64_t position,
                            std::uint64_t time) {
    if (trail_ == nullptr) {
        const auto ref = ledger.make<ledger::Trail>();
        trail_ = ref ? &ledger.at(ref) : nullptr;
    }
    if (trail_ == nullptr || trail_->is_cut) {
        due_ = UINT64_MAX;
        return;
    }
    const bool is_new = tally.reach.trail == 0;
    tally.reach.trail = ledger.ref_to(*trail_).offset;
    first_time_ = first_time_ != 0 ? first_time_ : time;
    last_time_ = std::max(last_time_, time);
    if (open_ == nullptr) {
        open_ = is_new || last_time_ >= due_ ? next_excerpt(ledger, last_time_) : nullptr;
        if (open_ == nullptr) {
            return;
        }
        open_->position = position;
        open_->time = last_time_;
    }
    open_->has_new_tally = open_->has_new_tally || is_new;
    open_->steps[open_->size] = step;
    if (++open_->size == ledger::Excerpt::capacity) {
        open_ = nullptr;
        // Pauses go by time, so that a long phase of few commands is seen too.
        due_ = trail_->excerpts.back() == 0 ? 0 : last_time_ + (last_time_ - first_time_) / 8 + 1;
    }
}

void TrailWriter::keep(Ledger& ledger, ledger::Tally& tally, const ledger::Interval* first,
                       const ledger::Interval* last, std::uint64_t not_before) {
    const std::uint32_t offset = ledger.ref_to(tally).offset;
    const auto step_of = [&](const ledger::Interval& interval) {
        const auto ns = static_cast<std::int64_t>(interval.end - interval.start);
        return ledger::Step{not_before, interval.start, static_cast<float>(ns), offset};
    };
    for (const ledger::Interval* next = first; next != last;) {
        keep_step(ledger, tally, step_of(*next), count_ + static_cast<std::uint64_t>(next - first), next->end);
        ++next;
        if (open_ != nullptr) { // Nothing needs deciding until the excerpt's last step.
            const auto count = std::min<std::ptrdiff_t>(last - next, ledger::Excerpt::capacity - 1 - open_->size);
            std::transform(next, next + count, open_->steps.begin() + open_->size, step_of);
            open_->size += static_cast<std::uint32_t>(count);
            next += count;
        } else if (last[-1].end < due_) {
            return;
        }
    }
}

void TrailWriter::add_enqueued(Ledger& ledger, ledger::Tally& tally, std::uint64_t not_before) {
    if (not_before >= due_ || tally.reach.commands == 0 || open_ != nullptr) {
        const std::uint64_t time = std::max(not_before, last_time_);
        keep_step(ledger, tally, {time, 0, 0, ledger.ref_to(tally).offset}, count_, time);
    }
    tally.reach.commands = ++count_;
}

void TrailWriter::stamp(Ledger& ledger, ledger::Tally& tally, ledger::Interval interval, std::uint64_t not_before) {
    tally.reach.end = std::max(tally.reach.end, interval.end);
    for (std::size_t i = trail_ != nullptr ? trail_->excerpts.size() : 0; i-- > 0;) {
        if (trail_->excerpts[i] == 0 || excerpt_at(ledger, trail_->excerpts[i]).time > not_before) {
            continue;
        }
        // The timed command is the first with its reading of the clock, and the untimed ones after it repeat that.
        ledger::Excerpt& excerpt = excerpt_at(ledger, trail_->excerpts[i]);
        ledger::Step* const end = excerpt.steps.data() + excerpt.size;
        ledger::Step* const step = std::partition_point(
            excerpt.steps.data(), end, [&](const ledger::Step& each) { return each.not_before < not_before; });
        if (step != end && step->not_before == not_before && step->tally == ledger.ref_to(tally).offset &&
            step->start == 0 && (step != excerpt.steps.data() || i == 0)) {
            step->start = interval.start;
            step->ns = static_cast<float>(interval.end - interval.start);
            return;
        }
    }
}

void TrailWriter::pair_clocks(std::uint64_t not_before, std::uint64_t queued) {
    if (trail_ != nullptr && trail_->lag == INT64_MIN) {
        trail_->lag = static_cast<std::int64_t>(not_before - queued);
    }
}

} // namespace clgauge::detail
