// Drives a Profiler by hand: around each call for time, and around the whole stint for energy.
#include "meter.hpp"

Meter::Meter(Quantity quantity, std::unique_ptr<clgauge::Instrument> instrument) : quantity_(quantity) {
    profiler_.add(std::move(instrument));
}

void Meter::measure(const std::function<void()>& call) {
    if (calls_++ == 0) {
        profiler_.test_start();
        if (quantity_ == Quantity::energy) {
            profiler_.start();
        }
    }
    if (quantity_ == Quantity::time) {
        profiler_.measure(call);
    } else {
        call();
    }
}

std::variant<double, clgauge::Unmeasured> Meter::end_stint() {
    const auto calls = static_cast<double>(std::exchange(calls_, 0));
    if (quantity_ == Quantity::energy) {
        profiler_.stop();
    }
    profiler_.test_stop();
    const clgauge::MeasurementsMap measured = profiler_.measurements();
    try {
        return quantity_ == Quantity::time ? measured.at("Wall clock/Wall clock time").median().as<double>() / 1e6
                                           : measured.at("Power/[total] energy").sum().as<double>() / calls;
    } catch (const clgauge::Error& missing) {
        return clgauge::Unmeasured{1, missing.what()};
    }
}
