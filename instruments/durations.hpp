// Gathers whole nanoseconds at a few ns each, in bounded memory, to become `Samples` at the end.
#pragma once

#include <clgauge/detail/samples.hpp>

#include <array>

namespace clgauge::detail {

class Durations {
public:
    void add(std::uint64_t ns) {
        if (raw_.size() < Samples::raw_limit) {
            raw_.push_back(ns);
            return;
        }
        const std::size_t bucket = Sketch::index_of(static_cast<std::int64_t>(std::min<std::uint64_t>(ns, INT64_MAX)));
        std::vector<std::uint64_t>& octave = octaves_[bucket / Sketch::steps];
        if (octave.empty()) {
            octave.resize(Sketch::steps);
        }
        ++octave[bucket % Sketch::steps];
        const double distance = static_cast<double>(ns) - static_cast<double>(raw_.back());
        squares_ += distance * distance;
        min_ = std::min(min_, ns);
        max_ = std::max(max_, ns);
        sum_ += ns;
        ++count_;
    }

    bool empty() const { return raw_.empty(); }

    Samples samples() const {
        Samples all;
        for (const std::uint64_t ns : raw_) {
            all.add(ns);
        }
        if (count_ == 0) {
            return all;
        }
        const long double shift = static_cast<long double>(sum_) / count_ - raw_.back();
        Samples rest{count_,
                     static_cast<long double>(sum_),
                     static_cast<long double>(min_),
                     static_cast<long double>(max_),
                     std::max(0.0L, squares_ - shift * shift * count_),
                     {},
                     {}};
        for (std::size_t octave = 0; octave < octaves_.size(); ++octave) {
            rest.sketch.add_octave(octave, octaves_[octave]);
        }
        all.merge(rest);
        return all;
    }

private:
    std::vector<std::uint64_t> raw_;
    std::array<std::vector<std::uint64_t>, 64>
        octaves_; ///< This and the members below cover what `raw_` has no room for.
    std::uint64_t count_ = 0;
    std::uint64_t sum_ = 0;
    std::uint64_t min_ = UINT64_MAX;
    std::uint64_t max_ = 0;
    double squares_ = 0; ///< This sums the squared distances from the last raw value.
};

} // namespace clgauge::detail
