// Any number of samples in bounded memory.
#pragma once

#include <clgauge/detail/math.hpp>
#include <clgauge/detail/sketch.hpp>
#include <clgauge/statistics.hpp>

namespace clgauge::detail {

/// The samples are all in `raw` or all in `sketch`.
struct Samples {
    static constexpr std::uint64_t raw_limit = 1024;

    std::uint64_t count = 0;
    long double sum = 0;
    long double min = 0;
    long double max = 0;
    long double squared_deviations = 0;
    std::vector<Number> raw;
    Sketch sketch;

    bool is_exact() const { return raw.size() == count; }

    CLGAUGE_DETAIL_LAZY
    void add(Number sample) {
        if (count == raw_limit) {
            give_up_raw();
        }
        if (is_exact()) {
            raw.push_back(sample);
        } else {
            sketch.add(sample.as<double>());
        }
        add_moments(1, sample, sample, sample, 0);
    }

    CLGAUGE_DETAIL_LAZY
    void merge(const Samples& other) {
        if (other.is_exact()) {
            for (std::uint64_t i = 0, end = other.count; i < end; ++i) {
                add(other.raw[i]);
            }
            return;
        }
        give_up_raw();
        sketch.merge(other.sketch);
        add_moments(other.count, other.sum, other.min, other.max, other.squared_deviations);
    }

    CLGAUGE_DETAIL_LAZY
    Number quantile(double share) const {
        return is_exact() ? statistics::quantile(raw, share) : sketched(nearest_rank(count, share));
    }

    CLGAUGE_DETAIL_LAZY
    Number median() const {
        return is_exact() ? statistics::median(raw) : Number{(sketched((count - 1) / 2) + sketched(count / 2)) / 2};
    }

    /// An interval from a sketch reaches to the far edges of its buckets.
    CLGAUGE_DETAIL_LAZY
    std::optional<Interval> median_interval() const {
        const std::optional<std::uint64_t> rank = median_rank(count, 0.05);
        if (!rank) {
            return std::nullopt;
        }
        std::vector<Number> copy = raw;
        const auto bound = [&](std::uint64_t place, int side) {
            return static_cast<double>(is_exact() ? select(copy, place)
                                                  : std::clamp<long double>(sketch.edge(place, side), min, max));
        };
        return Interval{bound(*rank, -1), bound(count - 1 - *rank, 1)};
    }

    /// The sketch loses nothing if the divisor is a power of two.
    CLGAUGE_DETAIL_LAZY
    void divide(std::uint64_t divisor) {
        for (Number& sample : raw) {
            sample = sample / divisor;
        }
        Sketch divided;
        for (const auto& [middle, held] : sketch.buckets()) {
            divided.add(middle / static_cast<double>(divisor), held);
        }
        sketch = divided;
        sum /= divisor;
        min /= divisor;
        max /= divisor;
        squared_deviations = squared_deviations / divisor / divisor;
    }

    double mean() const {
        require_samples(count, 1);
        return static_cast<double>(sum / count);
    }

    CLGAUGE_DETAIL_LAZY
    double stddev() const {
        return is_exact() || count < 2 ? statistics::stddev(raw)
                                       : static_cast<double>(math::sqrt(squared_deviations / (count - 1)));
    }

private:
    CLGAUGE_DETAIL_LAZY
    Number sketched(std::uint64_t rank) const { return std::clamp<long double>(sketch.at(rank), min, max); }

    CLGAUGE_DETAIL_LAZY
    void give_up_raw() {
        for (const Number sample : raw) {
            sketch.add(sample.as<double>());
        }
        raw = {};
    }

    void add_moments(std::uint64_t more, long double total, long double low, long double high, long double squares) {
        if (count > 0) {
            const long double shift = total / more - sum / count;
            squares += shift * shift * count * more / (count + more);
        }
        min = count > 0 ? std::min(min, low) : low;
        max = count > 0 ? std::max(max, high) : high;
        squared_deviations += squares;
        sum += total;
        count += more;
    }
};

} // namespace clgauge::detail
