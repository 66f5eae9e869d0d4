// Samples of one quantity, with their unit.
#pragma once

#include <clgauge/detail/math.hpp>
#include <clgauge/detail/samples.hpp>
#include <clgauge/details.hpp>

#include <utility>

namespace clgauge {

class Measurement {
public:
    enum class Kind {
        total,      ///< what one iteration added up to, which a batch divides
        per_launch, ///< a sample a launch
        level,      ///< a state, such as watts
        stamp,      ///< a point in time, of which sums and means say nothing
    };

    /// Up to this many samples are kept in order. Past it, quantiles come from a sketch and are within 1%.
    static constexpr std::uint64_t raw_limit = detail::Samples::raw_limit;

    /// A sample that is NaN or infinite leaves the measurement empty, and a `MeasurementsMap` calls it unmeasured.
    CLGAUGE_DETAIL_LAZY
    Measurement(Number sample, std::string unit, Kind kind = Kind::total) : unit_(std::move(unit)), kind_(kind) {
        if (detail::math::is_finite(sample.as<double>())) {
            samples_.add(sample);
        }
    }

    Measurement(detail::Samples samples, std::string unit, Kind kind)
        : samples_(std::move(samples)), unit_(std::move(unit)), kind_(kind) {}

    /// Appends the samples of a measurement of the same unit and kind.
    CLGAUGE_DETAIL_LAZY
    void merge(const Measurement& other) {
        if (other.unit_ != unit_ || other.kind_ != kind_) {
            throw Error{"cannot merge samples of another unit or kind ('" + other.unit_ + "' into '" + unit_ +
                        "'). Give each quantity a key of its own."};
        }
        samples_.merge(other.samples_);
        const Details& more = other.details_;
        add_to(details_.calls, more.calls);
        add_to(details_.bytes, more.bytes);
        if (more.margin) {
            details_.margin = detail::math::hypot(details_.margin.value_or(0), *more.margin);
        }
        details_.commands.reset();
        details_.slowest_frames.clear();
        for (Site& site : details_.sites) {
            site.calls.reset();
        }
        details_.estimated = details_.estimated || more.estimated;
        details_.partial = details_.partial || more.partial;
    }

    const std::string& unit() const { return unit_; }
    Kind kind() const { return kind_; }
    Details& details() { return details_; }
    const Details& details() const { return details_; }

    std::uint64_t count() const { return samples_.count; }
    Number sum() const { return samples_.sum; }
    Number min() const { return non_empty_samples().min; }
    Number max() const { return non_empty_samples().max; }
    CLGAUGE_DETAIL_LAZY
    Number median() const { return samples_.median(); }
    /// Returns the 95% interval of the median, or nothing if there are fewer than 6 samples.
    CLGAUGE_DETAIL_LAZY
    std::optional<Interval> median_interval() const { return samples_.median_interval(); }
    CLGAUGE_DETAIL_LAZY
    Number quantile(double share) const { return samples_.quantile(share); }
    double mean() const { return samples_.mean(); }
    CLGAUGE_DETAIL_LAZY
    double stddev() const { return samples_.stddev(); }
    /// Returns the root of the mean square.
    double rms() const {
        return detail::math::hypot(mean(),
                                   static_cast<double>(detail::math::sqrt(samples_.squared_deviations / count())));
    }

    /// Returns every sample in order, or none past `raw_limit`.
    const std::vector<Number>& raw() const { return samples_.raw; }

    /// This is for clgauge's own writers, and may change in any release.
    const detail::Samples& samples() const { return samples_; }

private:
    const detail::Samples& non_empty_samples() const {
        detail::require_samples(count(), 1);
        return samples_;
    }

    static void add_to(std::optional<std::uint64_t>& total, std::optional<std::uint64_t> more) {
        if (more) {
            total = total.value_or(0) + *more;
        }
    }

    detail::Samples samples_;
    std::string unit_;
    Kind kind_;
    Details details_;
};

namespace detail {

/// Turns samples that each cover `batch` calls into samples of one call. Only a total changes.
CLGAUGE_DETAIL_LAZY
Measurement per_call(const Measurement& total, std::uint64_t batch) {
    if (total.kind() != Measurement::Kind::total || batch <= 1) {
        return total;
    }
    Samples samples = total.samples();
    samples.divide(batch);
    Measurement divided{std::move(samples), total.unit(), total.kind()};
    divided.details() = total.details();
    if (total.details().margin) {
        *divided.details().margin /= static_cast<double>(batch);
    }
    return divided;
}

} // namespace detail
} // namespace clgauge
