// A mergeable histogram whose quantiles are within 0.4% of the true ones.
#pragma once

#include <clgauge/detail/lazy.hpp>
#include <clgauge/detail/math.hpp>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>

namespace clgauge::detail {

class Sketch {
public:
    static constexpr int step_bits = 7;
    static constexpr int steps = 1 << step_bits; ///< buckets between one power of two and the next

    /// Maps the middle of each bucket to its count.
    using Buckets = std::map<double, std::uint64_t>;

    CLGAUGE_DETAIL_LAZY
    void add(double value, std::uint64_t count = 1) { buckets_[middle_of_bucket(value)] += count; }

    CLGAUGE_DETAIL_LAZY
    void merge(const Sketch& other) {
        for (const auto& [middle, count] : other.buckets_) {
            buckets_[middle] += count;
        }
    }

    /// Returns the sample of that rank, from 0.
    double at(std::uint64_t rank) const {
        double found = 0;
        for (const auto& [middle, count] : buckets_) {
            found = middle;
            if (rank < count) {
                break;
            }
            rank -= count;
        }
        return found;
    }

    /// Returns where the bucket of that sample begins (`side` is -1) or ends (1).
    double edge(std::uint64_t rank, int side) const {
        const double middle = at(rank);
        int exponent = 0;
        math::frexp(middle, &exponent);
        return middle == 0 ? 0 : middle + math::ldexp(side * 0.25 / steps, exponent);
    }

    /// Returns `octave * steps + step`, for counting durations in arrays where a map would cost too much.
    static std::size_t index_of(std::int64_t ns) {
        // A double's exponent is the octave, and its leading digits the step. 0 takes a step that 1 leaves free.
        const auto value = static_cast<double>(ns);
        std::uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        return ns == 0 ? 1 : (bits >> (52 - step_bits)) - (1023 << step_bits);
    }

    /// Adds the counts of one octave, as `index_of` placed them.
    template <typename Counts>
    void add_octave(std::size_t octave, const Counts& counts) {
        for (std::size_t step = 0; step < counts.size(); ++step) {
            if (counts[step] != 0) {
                const double start = math::ldexp(1 + static_cast<double>(step) / steps, static_cast<int>(octave));
                add(octave == 0 && step != 0 ? 0 : start, counts[step]);
            }
        }
    }

    const Buckets& buckets() const { return buckets_; }

private:
    static double middle_of_bucket(double value) {
        if (value == 0) {
            return 0;
        }
        int exponent = 0;
        const int step = static_cast<int>(math::frexp(value, &exponent) * 2 * steps);
        return math::ldexp((step + (value < 0 ? -0.5 : 0.5)) / (2 * steps), exponent);
    }

    Buckets buckets_;
};

} // namespace clgauge::detail
