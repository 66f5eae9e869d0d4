// Implements the instruments for regions and frames, which differ only in their sink.
#include "instruments/frame_timer/frame_log.hpp"
#include "instruments/region_timer/region_log.hpp"
#include "opencl/subscription.hpp"

#include <clgauge/instruments/region_timer.hpp>

namespace clgauge {
namespace detail {

RegionInstrument::RegionInstrument(std::unique_ptr<RegionSink> sink, const Settings& settings)
    : sink_(std::move(sink)), subscription_(std::make_unique<Subscription>(
                                  JournalReader::Sinks{sink_.get()}, wants::regions | wants::commands, settings)) {}

RegionInstrument::~RegionInstrument() = default;

void RegionInstrument::test_start() {
    sink_->clear();
}

void RegionInstrument::start() {
    subscription_->begin();
}

void RegionInstrument::stop() {
    last_ = subscription_->end();
    sink_->end_iteration(*last_);
}

MeasurementsMap RegionInstrument::overhead() const {
    return last_->events.empty() ? MeasurementsMap{} : overhead_keys(*last_);
}

MeasurementsMap RegionInstrument::test_measurements() const {
    const auto guard = hold_sinks();
    return sink_->keys();
}

} // namespace detail

RegionTimer::RegionTimer(const Settings& settings)
    : RegionInstrument(std::make_unique<detail::RegionLog>(), settings) {}

FrameTimer::FrameTimer(const Settings& settings)
    : RegionInstrument(std::make_unique<detail::FrameLog>(settings), settings) {}

} // namespace clgauge
