// What the OpenCL instruments share: each turns a stretch of recorded activity into measurements.
#pragma once

#include <clgauge/instrument.hpp>

#include <memory>

namespace clgauge::detail {

struct Activity;

/// Estimates what recording the activity added to its wall time.
MeasurementsMap overhead_keys(const Activity& activity);

/// Gives the activity of this process as it runs, or of one that was recorded.
class ActivitySource {
public:
    virtual ~ActivitySource() = default;
    virtual void begin() = 0;
    virtual std::shared_ptr<const Activity> end() = 0;
};

class ActivityInstrument : public Instrument {
public:
    void start() override { source_->begin(); }
    void stop() override { last_ = source_->end(); }
    MeasurementsMap measurements() const override { return last_ ? read(*last_) : MeasurementsMap{}; }
    Influence influence() const override { return Influence::disturbs; }
    MeasurementsMap overhead() const override { return overhead_keys(*last_); }

protected:
    explicit ActivityInstrument(std::unique_ptr<ActivitySource> source) : source_(std::move(source)) {}

    virtual MeasurementsMap read(const Activity& activity) const = 0;
    const Activity& last() const { return *last_; }

private:
    std::unique_ptr<ActivitySource> source_;
    std::shared_ptr<const Activity> last_;
};

} // namespace clgauge::detail
