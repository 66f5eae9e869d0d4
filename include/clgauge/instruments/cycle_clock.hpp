// A clock for WallClock that reads a cycle counter, as on an accelerator that has no OpenCL events.
#pragma once

#include <clgauge/detail/math.hpp>
#include <clgauge/error.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

namespace clgauge {

class CycleClock {
public:
    using duration = std::chrono::duration<long double, std::nano>;
    using time_point = std::chrono::time_point<CycleClock, duration>;

    /// The counter wraps after `bits` bits. One count is `scale` cycles, and a second is `hertz` of them.
    CycleClock(std::function<std::uint64_t()> read, unsigned bits, double hertz, double scale = 1)
        : read_(std::move(read)), mask_(bits >= 64 ? UINT64_MAX : (std::uint64_t{1} << bits) - 1), hertz_(hertz),
          scale_(scale) {
        if (!read_ || bits < 1 || bits > 64 || !(hertz > 0 && scale > 0 && detail::math::is_finite(hertz * scale))) {
            throw Error{"a CycleClock needs a counter of 1 to 64 bits, and a frequency and a scale above 0"};
        }
    }

    time_point now() {
        const std::uint64_t reading = read_();
        const auto host = std::chrono::steady_clock::now();
        step_ = (reading - last_) & mask_;
        counts_ += step_;
        between_ = host - last_host_;
        last_ = reading;
        last_host_ = host;
        return time_point{time_of(counts_)};
    }

    /// Returns the reason if the time between the last two readings cannot be told.
    std::optional<std::string> problem() const {
        if (between_ >= time_of(step_) + time_of(mask_) * 0.99L) {
            return "the counter may have wrapped more often than can be seen. Measure less at once, or use a wider "
                   "one.";
        }
        if (step_ > mask_ - mask_ / 8 && time_of(step_) > 10 * between_ + std::chrono::milliseconds{100}) {
            return "the counter went backwards. Check its width, and that nothing resets it.";
        }
        return std::nullopt;
    }

private:
    duration time_of(long double counts) const { return duration{counts * scale_ * 1e9L / hertz_}; }

    std::function<std::uint64_t()> read_;
    std::uint64_t mask_;
    double hertz_;
    double scale_;
    std::uint64_t last_ = 0;
    std::uint64_t step_ = 0;
    long double counts_ = 0;
    std::chrono::steady_clock::time_point last_host_;
    duration between_{};
};

} // namespace clgauge
