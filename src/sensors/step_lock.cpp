// Searches for the phase of a counter's updates, confirms it, and then reads once every few periods.
#include "sensors/step_lock.hpp"

namespace clgauge::detail {
namespace {

constexpr std::uint64_t reads_a_period = 6;    // This rate applies while the phase is searched for.
constexpr std::uint64_t stride = 2;            // Once the phase is known, reads are this many periods apart.
constexpr std::uint64_t trusted_periods = 100; // After this many periods the phase is checked again.

} // namespace

void StepLock::restart() {
    last_stamp_ = 0;
    next_read_ = 0;
    previous_.reset();
}

void StepLock::search(std::uint64_t start, std::uint64_t end, double value) {
    const auto previous = std::exchange(previous_, std::pair{start, value});
    next_read_ = start + period_ / reads_a_period;
    search_start_ = previous ? search_start_ : start;
    if (end - search_start_ > 5 * period_) {
        state_ = State::given_up;
        return;
    }
    if (!previous || previous->second == value || end - previous->first > period_ / 2) {
        return; // There was no update, or we were held up and cannot tell when it came.
    }
    const std::uint64_t half_width = (end - previous->first) / 2;
    const std::uint64_t found = previous->first + half_width;
    const std::uint64_t periods = edge_ != 0 ? (found - edge_ + period_ / 2) / period_ : 0;
    const std::uint64_t expected = edge_ + periods * period_;
    const std::uint64_t miss = std::max(found, expected) - std::min(found, expected);
    if (is_proven_) {
        // The old grid stays if it still fits, so that times on both sides of the check are whole periods apart.
        moved_by_ = miss > half_width ? miss : 0;
        edge_ = miss > half_width ? found : expected;
        state_ = State::locked;
    } else if (state_ == State::searching) {
        edge_ = found;
        state_ = State::confirming;
    } else {
        is_proven_ = periods >= 1 && miss <= half_width + period_ / reads_a_period;
        edge_ = std::min(found, expected) + miss / 2;
        state_ = is_proven_ ? State::locked : State::given_up;
    }
    if (state_ == State::locked) {
        previous_.reset();
        next_read_ = edge_ + period_ / 2;
    }
}

std::optional<Observation> StepLock::on_grid(std::uint64_t start, std::uint64_t end, double value) {
    const std::uint64_t stamp = edge_ + (std::max(start, edge_) - edge_) / period_ * period_;
    if (start < stamp + period_ / 4 || end > stamp + period_ * 3 / 4) {
        // The read was too near an update to know on which side of it it fell.
        next_read_ = stamp + period_ / 2 + (start < stamp + period_ / 4 ? 0 : period_);
        return std::nullopt;
    }
    const std::uint64_t steps = last_stamp_ != 0 ? (stamp - last_stamp_ + period_ / 2) / period_ : 0;
    last_stamp_ = stamp;
    next_read_ = stamp + stride * period_ + period_ / 2;
    if (stamp - edge_ >= trusted_periods * period_) {
        state_ = State::searching;
        next_read_ = stamp + period_ - period_ / reads_a_period / 2;
    }
    return Observation{stamp, period_ / 200 + std::exchange(moved_by_, 0), value, steps};
}

std::optional<Observation> StepLock::take(std::uint64_t start, std::uint64_t end, const Rail::Reading& reading) {
    const double* const value = std::get_if<double>(&reading);
    if (value == nullptr || state_ == State::given_up) {
        next_read_ = start + std::max(period_ / 20, 50 * (end - start));
        previous_.reset();
        return Observation{start + (end - start) / 2, (end - start) / 2, reading};
    }
    if (state_ == State::locked && last_stamp_ == 0 && start > edge_ + trusted_periods * period_) {
        state_ = State::searching; // Reads have paused for too long to trust the phase.
    }
    if (state_ == State::locked) {
        return on_grid(start, end, *value);
    }
    search(start, end, *value);
    return std::nullopt;
}

} // namespace clgauge::detail
