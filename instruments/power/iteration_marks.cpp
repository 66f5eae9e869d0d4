#include "instruments/power/iteration_marks.hpp"

namespace clgauge::detail {

void IterationMarks::add(Span iteration) {
    if (marks_.empty()) {
        marks_.push_back({iteration.from, 0, 0});
    }
    last_ = {iteration.to, last_.iterations + 1, last_.inside + (iteration.to - iteration.from)};
    if (last_.time - marks_.back().time >= spacing_) {
        marks_.push_back(last_);
    }
    if (marks_.size() >= 1U << 14U) {
        spacing_ = 2 * (last_.time - marks_.front().time) / marks_.size();
        marks_.erase(std::unique(marks_.begin(), marks_.end(),
                                 [&](const Mark& kept, const Mark& next) { return next.time - kept.time < spacing_; }),
                     marks_.end());
    }
}

RailEnergy IterationMarks::energy_of(const EnergyTrace& trace) const {
    Mark first = marks_.front();
    Mark last = last_;
    std::optional<EnergyOrNot> energy;
    if (has_pause()) {
        energy = two_phase_energy(trace, {first.time, pause_.from}, {pause_.to, last.time});
    } else if (const std::optional<Span> window = settled_window(trace, span())) {
        const auto begin = std::partition_point(marks_.begin(), marks_.end(),
                                                [&](const Mark& mark) { return mark.time < window->from; });
        const auto end = std::partition_point(marks_.begin(), marks_.end(),
                                              [&](const Mark& mark) { return mark.time <= window->to; });
        if (end - begin >= 2 && 2 * ((end - 1)->time - begin->time) > window->to - window->from) {
            EnergyOrNot steady = steady_energy(trace, {begin->time, (end - 1)->time});
            if (std::holds_alternative<Energy>(steady)) {
                first = *begin;
                last = *(end - 1);
                energy = std::move(steady);
            }
        }
    }
    const std::uint64_t iterations = last.iterations - first.iterations;
    const std::uint64_t length = last.time - first.time - (pause_.to - pause_.from);
    const std::uint64_t between = length - (last.inside - first.inside);
    // The moments between back-to-back calls are a part of their cost. A set-up's time is not.
    constexpr std::uint64_t loop_ns = 3000;
    const bool has_set_up = between > iterations * loop_ns + length / 100;
    RailEnergy rail{energy ? *energy : whole_energy(trace, span()), static_cast<double>(iterations),
                    has_set_up ? 1 - static_cast<double>(between) / static_cast<double>(length) : 1};
    if (const Energy* const known = std::get_if<Energy>(&rail.energy); known != nullptr && has_pause()) {
        rail.iterations *= known->window.seconds() * 1e9 / static_cast<double>(length);
    }
    return rail;
}

} // namespace clgauge::detail
