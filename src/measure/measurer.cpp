#include "measure/measurer.hpp"

#include "device/device_choice.hpp"
#include "measure/sampling_loop.hpp"
#include "record/region_tap.hpp"
#include "report/trace/live_trace.hpp"
#include "results/text.hpp"

#include <clgauge/queues.hpp>

namespace clgauge::detail {
namespace {

void wait_with_warning() {
    if (static bool has_warned = false; has_open_user_events() && !std::exchange(has_warned, true)) {
        print_warning("waiting for the queues while a user event is open. If this hangs, set the event in the same "
                      "call that enqueues behind it.");
    }
    opencl::wait_for_queues();
}

void profile_with(Profiler& profiler, std::uint64_t batch, FunctionRef iterations) {
    profiler.test_start(batch);
    try {
        iterations();
    } catch (...) {
        profiler.test_stop();
        throw;
    }
    profiler.test_stop();
}

} // namespace

Measurer::Measurer(const Options& options, std::function<void()> wait)
    : Measurer(options, choose_instruments(options), std::move(wait)) {
    // Under `clgauge run` every command is timed already, and the tool counts each further call of the body.
    if (!options.names_instruments && !options.tune.searches && !is_under_clgauge_run()) {
        default_timer_ = choose_instruments(std::vector<std::string>{"opencl_timer"}).front();
        start_adding_profiling();
    }
}

Measurer::Measurer(const Options& options, const std::vector<InstrumentChoice>& instruments, std::function<void()> wait,
                   std::function<bool()> holds_back_trace)
    : settings_(options.settings), warns_(options.warns), log_level_(options.write.log_level),
      wait_(wait ? std::move(wait) : wait_with_warning), instruments_(wait_) {
    const WholeProcessScope whole_process;
    stop_adding_profiling();
    set_default_device(settings_.device);
    for (const InstrumentChoice& choice : instruments) {
        const auto add = [&] { instruments_.add(choice.entry.make(settings_), choice.unit); };
        if (set_up_instrument(choice, add, skipped_)) {
            working_.push_back(choice);
        }
    }
    if (!options.write.trace.path.empty()) {
        trace_ = std::make_unique<LiveTrace>(options.write.trace, settings_, std::move(holds_back_trace));
    }
}

Measurer::~Measurer() = default;

void Measurer::trace_span(const std::string& name, std::uint64_t from) {
    if (trace_) {
        trace_->add_span(name, from);
    }
}

bool Measurer::finish(std::vector<std::string>& remarks, bool complete) {
    const std::unique_ptr<LiveTrace> trace = std::move(trace_);
    const bool is_written = !trace || trace->finish(complete);
    remarks = trace ? joined(remarks, trace->remarks()) : remarks;
    return is_written;
}

bool Measurer::finish() {
    std::vector<std::string> remarks;
    const bool is_written = finish(remarks);
    for (const std::string& remark : log_level_ >= LogLevel::info ? remarks : std::vector<std::string>{}) {
        print(Stream::error, "info: " + printable(remark) + "\n");
    }
    return is_written;
}

void Measurer::forget_earlier_commands() const {
    wait_();
    take_rejections();
    take_used_devices();
    renew_region_limit();
}

bool Measurer::wants_default_timer() const {
    return default_timer_ && !(settings_.warmup == 0U ? devices_with_queues() : used_devices()).empty() &&
           !hook_problem();
}

InstrumentSet Measurer::new_instruments(TestResult& result) const {
    const WholeProcessScope whole_process;
    InstrumentSet instruments{wait_};
    result.has_default_timer = wants_default_timer();
    if (result.has_default_timer && default_timer_) {
        instruments.add(default_timer_->entry.make(settings_), {});
    }
    for (const InstrumentChoice& choice : working_) {
        instruments.add(choice.entry.make(settings_), choice.unit);
    }
    return instruments;
}

void Measurer::read(TestResult& result, const InstrumentSet& instruments) {
    instruments.read_into(result);
    result.devices = take_used_devices();
    if (const std::optional<std::string> problem = hook_problem()) {
        result.measurements.note("the wall time may lack work that was left running: " + *problem);
    }
}

void Measurer::warn(TestResult& result, const Observations& seen) const {
    if (warns_) {
        result.warnings = warnings_for(result, seen, settings_);
    }
}

std::optional<StopReason> Measurer::iterate(SamplingLoop& loop, Profiler& profiler) {
    return loop.iterate(profiler, [&] {
        if (trace_) {
            trace_->end_frames();
        }
    });
}

void Measurer::run_loop(TestResult& result, SamplingLoop& loop, bool runs_own_passes) {
    loop.warm_up(result);
    if (loop.is_rejected()) {
        return;
    }
    std::optional<InstrumentSet> with_timer;
    InstrumentSet& instruments = wants_default_timer() ? with_timer.emplace(new_instruments(result)) : instruments_;
    Profiler& profiler = instruments.profiler();
    profile_with(profiler, result.batch, [&] {
        std::optional<StopReason> reason;
        while (!reason) {
            reason = iterate(loop, profiler);
        }
        loop.describe(result, *reason);
        if (runs_own_passes && !loop.is_rejected()) {
            loop.run_own_passes(profiler);
        }
    });
    read(result, instruments);
    loop.add_overhead(result);
}

std::optional<Rejection> Measurer::repeat(TestResult& result, std::optional<FunctionRef> set_up, FunctionRef body,
                                          bool allows_rejected) {
    forget_earlier_commands();
    SamplingLoop loop{settings_, wait_, set_up, body};
    loop.stop_at_rejection(!allows_rejected);
    run_loop(result, loop, true);
    if (!loop.is_rejected()) {
        warn(result, loop.observations());
    }
    return take_rejections();
}

std::optional<Rejection> Measurer::run_trial(TestResult& result, const TrialSettings& trial,
                                             std::optional<FunctionRef> set_up, FunctionRef body,
                                             const std::function<bool()>& may_go_on) {
    forget_earlier_commands();
    Settings trial_settings = settings_;
    trial_settings.max_time = trial.max_time;
    SamplingLoop loop{trial_settings, wait_, set_up, body};
    result.kernel_hash = loop.activity_of_a_call()->kernel_hash();
    result.devices = used_devices();
    if (std::optional<Rejection> rejection = take_rejections(); rejection || !may_go_on()) {
        return rejection;
    }
    // The first call is not judged, since a driver may still compile in it. A second slow call rules out a hiccup.
    const auto is_slow = [&] { return loop.time_of_a_call() > *trial.cutoff_ns; };
    result.cut_short = trial.cutoff_ns && is_slow() && (*trial.cutoff_ns > 1e8 || is_slow());
    if (result.cut_short) {
        trial_settings.warmup = 0;
        trial_settings.iterations = 1;
    }
    run_loop(result, loop, trial.runs_own_passes);
    result.warnings = impossible_times_in(result, loop.observations(), [&] { return loop.activity_of_a_call(); });
    return take_rejections();
}

std::optional<Rejection> Measurer::once(TestResult& result, FunctionRef body) {
    forget_earlier_commands();
    result.cold = settings_.cold;
    if (settings_.cold) {
        CacheFlusher{devices_with_queues()}.flush();
    }
    profile_with(profiler_, 1, [&] { profiler_.measure(body); });
    result.iterations = 1;
    read(result, instruments_);
    warn(result, {IterationTimes{}, body.is_optimised() || !result.devices.empty(), false, {}, {}});
    return take_rejections();
}

void Measurer::reserve_id(const std::string& id) {
    instruments_.add(std::make_unique<StoredInstrument>(id, MeasurementsMap{}), {});
}

void Measurer::start() {
    forget_earlier_commands();
    profiler_.test_start();
    profiler_.start();
}

void Measurer::stop() {
    profiler_.stop();
    profiler_.test_stop();
}

void Measurer::read(TestResult& result) const {
    result.iterations = 1;
    read(result, instruments_);
}

} // namespace clgauge::detail
