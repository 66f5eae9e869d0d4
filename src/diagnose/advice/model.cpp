// Takes what timing cost out of each step. Events slow short commands manyfold, so those get the calibrated costs.
#include "diagnose/advice/model.hpp"

#include "stats/rank_tests.hpp"

namespace clgauge::detail {
namespace {

constexpr std::uint64_t clock_doubt_ns = 3000; // The device's clock is aligned about this well.

double ns_between(std::uint64_t from, std::uint64_t to) {
    return static_cast<double>(to - std::min(from, to));
}

class ModelMaker {
public:
    ModelMaker(const Steps& steps, const std::optional<DeviceCosts>& costs) : costs_(costs) {
        model_.reserve(steps.kept.size());
        for (const Step& step : steps.kept) {
            // Nothing is known of what lies between two kept stretches.
            if (!model_.empty() && step.origin.number > steps.whole_until &&
                step.origin.number - model_.back().step->origin.number >= Steps::stretch) {
                commands_.clear();
                last_of_queue_.clear();
                host_free_ = 0;
            }
            add(step, step.origin.number > steps.whole_until ? steps.later_weight : 1);
        }
        if (costs_) {
            set_wakings(*costs_);
        }
    }

    Model take() { return std::move(model_); }

private:
    std::uint64_t end_of(std::uint32_t command) const {
        return command != Move::nothing ? model_[command].step->end : 0;
    }

    /// Returns the command that a call which waits has waited for.
    std::uint32_t awaited_by(const Step& step) const {
        if (step.queue != Step::any_queue) {
            const auto last = last_of_queue_.find(step.queue);
            return last != last_of_queue_.end() ? last->second : Move::nothing;
        }
        const auto oldest = commands_.rbegin() + std::min<std::ptrdiff_t>(commands_.end() - commands_.begin(), 1024);
        const auto found = std::find_if(commands_.rbegin(), oldest, [&](std::uint32_t command) {
            return end_of(command) <= step.to + clock_doubt_ns;
        });
        return found != oldest ? *found : Move::nothing;
    }

    void add(const Step& step, double weight) {
        Move move{&step, weight};
        const auto own = static_cast<double>(step.origin.own_time * CallOrigin::own_time_unit);
        move.gap = host_free_ != 0 ? std::max(ns_between(host_free_, step.from) - own, 0.0) : 0;
        move.call = ns_between(step.from, step.to);
        const std::uint32_t latest = commands_.empty() ? Move::nothing : commands_.back();
        const bool outlasts_device = end_of(latest) > step.from && end_of(latest) <= step.to;
        if (step.is_command()) {
            move.overlaps = step.start != 0 && step.start + clock_doubt_ns < end_of(latest);
            step.kind != StepKind::launch&& is_carried_out_by_call(step) ? model_blocking(move)
                                                                         : model_queued(move, end_of(latest));
            commands_.push_back(last_of_queue_[step.queue] = static_cast<std::uint32_t>(model_.size()));
        } else if (step.kind == StepKind::wait || outlasts_device) { // Some drivers wait before they free memory.
            move.awaits = step.kind == StepKind::wait ? awaited_by(step) : latest;
            move.call = ns_between(std::max(step.from, end_of(move.awaits)), step.to);
        }
        // All threads share one line of time, so a call counts only as far as it outlasts those of the others.
        if (step.from < host_free_) {
            const double alone = ns_between(host_free_, step.to) / std::max(ns_between(step.from, step.to), 1.0);
            move.call *= alone;
            move.excess *= alone;
        }
        host_free_ = std::max(host_free_, step.to);
        model_.push_back(move);
    }

    /// A driver may also do so for a transfer that does not block, as NVIDIA's does with pageable memory.
    bool is_carried_out_by_call(const Step& step) const {
        const bool is_long = !costs_ || ns_between(step.start, step.end) > 10 * costs_->launches.empty_event;
        return step.blocks || (is_long && step.start != 0 && step.to > step.start + (step.end - step.start) / 2);
    }

    void model_blocking(Move& move) const {
        const Step& step = *move.step;
        move.awaits = awaited_by(step);
        move.call =
            ns_between(std::max(step.from, std::min(end_of(move.awaits), step.to)), std::max(step.to, step.end));
        if (!costs_) {
            return;
        }
        const double observed = std::max(move.call - costs_->launches.host_bound.added, 0.0);
        const double usual = costs_->fixed_cost_of(step) + costs_->pageable_time_of(step);
        if (!move.is_transfer()) {
            move.call = observed;
        } else if (costs_->is_small(step)) {
            move.call = usual;
            move.excess = unusual_part(observed, usual);
        } else {
            move.call = std::min(observed, 2 * usual);
            move.excess = observed - move.call;
        }
    }

    void model_queued(Move& move, std::uint64_t device_free) const {
        const Step& step = *move.step;
        move.run = ns_between(step.start, step.end);
        if (!costs_) {
            return;
        }
        const Calibration& launches = costs_->launches;
        const bool is_small = move.is_transfer() && costs_->is_small(step);
        const double observed = move.call;
        move.call = move.is_transfer() ? costs_->fixed_cost_of(step) : launches.launch;
        move.run = is_small ? costs_->pageable_time_of(step) : std::max(move.run - launches.lengthening, 0.0);
        if (device_free <
            step.to) { // A driver whose queue is full makes the caller wait, which is no cost of the call.
            move.excess = unusual_part(observed, move.call);
            move.delay = unusual_part(ns_between(step.to, step.start), costs_->transfers.wait);
        }
    }

    /// Small differences are the noise of a timed run.
    double unusual_part(double observed, double usual) const {
        const double timed = usual + costs_->launches.host_bound.added + costs_->transfers.timed_wait;
        return observed > 2 * timed + clock_doubt_ns ? observed - timed : 0;
    }

    /// A wait costs the time in which the device stands still until the next launch. That grows with the length of the
    /// wait on some drivers, so it is taken from the waits of each stack.
    void set_wakings(const DeviceCosts& costs) {
        const double calibrated = std::max(costs.transfers.wait - costs.empty_run(), 0.0);
        const double timing = costs.transfers.timed_wait - costs.launches.lengthening + costs.launches.launch;
        std::map<StackId, Reals> wakings;
        for (std::size_t i = 0; i + 1 < model_.size(); ++i) {
            const Move& wait = model_[i];
            Move& next = model_[i + 1];
            if (wait.is(StepKind::wait) && next.is(StepKind::launch) && end_of(wait.awaits) > wait.step->from &&
                next.step->start != 0) {
                wakings[wait.step->origin.stack].push_back(ns_between(end_of(wait.awaits), next.step->start) -
                                                           ns_between(wait.step->to, next.step->from) - next.excess -
                                                           next.delay - timing);
            }
        }
        std::map<StackId, double> usual;
        for (const auto& [stack, samples] : wakings) {
            usual[stack] = std::max(median_of(samples), calibrated);
        }
        for (Move& move : model_) {
            if (move.is(StepKind::wait) && end_of(move.awaits) != 0) {
                move.waking = model_[move.awaits].step->blocks
                                  ? 0
                                  : usual.try_emplace(move.step->origin.stack, calibrated).first->second;
                move.call = end_of(move.awaits) > move.step->from ? 0 : std::min(move.call, calibrated);
            }
        }
    }

    const std::optional<DeviceCosts>& costs_;
    Model model_;
    std::vector<std::uint32_t> commands_;
    std::map<std::uint32_t, std::uint32_t> last_of_queue_;
    std::uint64_t host_free_ = 0;
};

/// The host may be far ahead of the device, so the loop's calls are found by when their commands ran.
void mark_loop(Model& model, const LoopSpan& loop) {
    const auto is_inside = [&](const Move& move) {
        return move.step->is_command() && move.step->end > loop.start && move.step->start < loop.end;
    };
    const auto past_wait = [&](Model::iterator place) {
        return place + (place != model.end() && place->is(StepKind::wait) ? 1 : 0);
    };
    auto first = model.begin();
    for (std::uint64_t passed = 0; first != model.end() && passed < loop.commands; ++first) {
        passed += is_inside(*first) ? 1U : 0U;
    }
    const auto last = std::max(first, std::find_if(model.rbegin(), model.rend(), is_inside).base());
    std::for_each(past_wait(first), past_wait(last), [](Move& move) { move.is_in_loop = true; });
}

} // namespace

Model model_of(const Steps& steps, const std::optional<DeviceCosts>& costs, const std::optional<LoopSpan>& loop) {
    Model model = ModelMaker{steps, costs}.take();
    if (loop) {
        mark_loop(model, *loop);
    }
    return model;
}

RunAndLoop replayed_time(const Model& model) {
    std::vector<double> ends(model.size());
    std::map<std::uint32_t, double> queue_free;
    double host = 0;
    double device = 0;
    RunAndLoop time;
    for (std::size_t i = 0; i < model.size(); ++i) {
        const Move& move = model[i];
        const double before = std::max(host, device);
        host += move.gap;
        host = std::max(host, move.awaits != Move::nothing ? ends[move.awaits] + move.waking : 0) + move.call +
               move.excess;
        if (move.step->is_command()) {
            double& free = queue_free[move.step->queue];
            if (!move.is_removed) {
                free = std::max(host + move.delay, move.overlaps ? free : device) + move.run;
            }
            device = std::max(device, ends[i] = free);
        }
        time.add(move, std::max(host, device) - before);
    }
    return time;
}

} // namespace clgauge::detail
