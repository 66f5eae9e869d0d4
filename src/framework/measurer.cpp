#include "framework/measurer.hpp"

#include "framework/instrument_catalog.hpp"
#include "opencl/device_choice.hpp"
#include "opencl/live.hpp"

#include <clgauge/queues.hpp>

#include <fmt/core.h>

namespace clgauge::detail {

namespace {

void wait_with_warning() {
    if (static bool has_warned = false; has_open_user_events() && !std::exchange(has_warned, true)) {
        print_warning("waiting for the queues while a user event is open. If this hangs, set the event in the same "
                      "call that enqueues behind it.");
    }
    opencl::wait_for_queues();
}

} // namespace

Measurer::Measurer(const Options& options, std::function<void()> wait)
    : settings_(options.settings), wait_(wait ? std::move(wait) : wait_with_warning), profiler_(wait_) {
    stop_adding_profiling();
    set_default_device(settings_.device);
    for (const InstrumentChoice& choice : choose_instruments(options.instruments)) {
        try {
            std::unique_ptr<Instrument> instrument = choice.entry.make(settings_);
            if (choice.unit) {
                time_units_[instrument->id()] = *choice.unit;
            }
            profiler_.add(std::move(instrument));
        } catch (const Unavailable& reason) {
            if (choice.is_required) {
                throw Error{fmt::format("the instrument '{}' cannot work here: {}", choice.entry.name, reason.what())};
            }
            skipped_.push_back(fmt::format("'{}' is left out: {}", choice.entry.name, reason.what()));
        } catch (const std::exception& error) {
            throw Error{fmt::format("cannot set up the instrument '{}': {}", choice.entry.name, error.what())};
        }
    }
}

void Measurer::forget_earlier_commands() const {
    wait_();
    take_rejections();
    take_used_devices();
    renew_region_limit();
}

void Measurer::profile(FunctionRef iterations) {
    profiler_.test_start();
    try {
        iterations();
    } catch (...) {
        profiler_.test_stop();
        throw;
    }
    profiler_.test_stop();
}

void Measurer::read(TestResult& result, std::uint64_t iterations) const {
    result.iterations = iterations;
    result.measurements = profiler_.measurements();
    result.time_units = time_units_;
    result.devices = take_used_devices();
    if (const std::optional<std::string> problem = hook_problem()) {
        result.measurements.note("the wall time may lack work that was left running: " + *problem);
    }
}

std::optional<std::string> Measurer::repeat(TestResult& result, FunctionRef set_up, FunctionRef body) {
    forget_earlier_commands();
    for (std::uint64_t call = 0; call < settings_.warmup; ++call) {
        set_up();
        wait_();
        const std::uint64_t start = steady_ns();
        body();
        wait_();
        if (call == 0) {
            result.cold_ns = steady_ns() - start;
        }
    }
    profile([&] { profiler_.repeat(settings_.iterations, set_up, body); });
    read(result, settings_.iterations);
    return take_rejections();
}

std::optional<std::string> Measurer::once(TestResult& result, FunctionRef body) {
    forget_earlier_commands();
    profile([&] { profiler_.measure(body); });
    read(result, 1);
    return take_rejections();
}

void Measurer::start() {
    forget_earlier_commands();
    profiler_.test_start();
    profiler_.start();
}

void Measurer::stop(TestResult& result) {
    profiler_.stop();
    profiler_.test_stop();
    read(result, 1);
}

} // namespace clgauge::detail
