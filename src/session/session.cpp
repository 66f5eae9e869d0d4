// Implements `Session`, which measures a whole program from inside.
#include "framework/listings.hpp"
#include "instruments/frame_timer/frame_log.hpp"
#include "instruments/region_timer/region_log.hpp"
#include "measure/measurer.hpp"
#include "opencl/subscription.hpp"
#include "options/flags.hpp"
#include "options/shared_outputs.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"
#include "session/program_instruments.hpp"

#include <clgauge/instruments/cpu_clock.hpp>
#include <clgauge/session.hpp>

#include <unistd.h>

namespace clgauge {
namespace detail {
namespace {

/// Returns the chosen instruments, without the default ones that need an OpenCL platform where there is none.
std::vector<InstrumentChoice> working_instruments(const Options& options, std::vector<std::string>& ids,
                                                  std::vector<std::string>& left_out) {
    std::vector<InstrumentChoice> working;
    for (InstrumentChoice choice : choose_instruments(options)) {
        choice.is_required = choice.is_required && options.names_instruments;
        // An instrument that will be replayed is made here only to learn whether it can work in this process.
        const auto try_it = [&] { ids.push_back(choice.entry.make(options.settings)->id()); };
        if (!choice.entry.replay || set_up_instrument(choice, try_it, left_out)) {
            working.push_back(std::move(choice));
        }
    }
    return working;
}

} // namespace

/// Records this process from inside, as `clgauge run` records one from outside.
class OwnRecorder {
public:
    OwnRecorder(std::uint32_t wanted, const Settings& settings) : wanted_(wanted), frames_(settings) {
        if (wanted != 0) {
            const WholeProcessScope whole_process;
            subscription_.emplace(JournalReader::Sinks{&regions_, &frames_}, wanted, settings);
        }
        if ((wanted & wants::regions) != 0) {
            pump_.emplace();
        }
    }

    void start() {
        if (subscription_) {
            subscription_->begin();
        }
        cpu_start_ = CpuClock::now();
        recording_.start = steady_ns();
    }

    void stop() {
        recording_.cpu_time = CpuClock::now() - cpu_start_;
        recording_.end = steady_ns();
        recording_.activity = subscription_ ? subscription_->end() : std::make_shared<Activity>();
        if ((wanted_ & wants::calls) != 0) { // The parts of the host's time must add up to the wall time.
            recording_.end = recording_.start + recording_.activity->wall();
        }
    }

    Recording finish() {
        pump_.reset();
        recording_.name = program_name(own_command_line());
        recording_.take_keys_from(std::move(regions_), frames_);
        return std::move(recording_);
    }

private:
    std::uint32_t wanted_;
    RegionLog regions_;
    FrameLog frames_;
    std::optional<Subscription> subscription_;
    std::optional<JournalPump> pump_;
    CpuClock::time_point cpu_start_;
    Recording recording_;
};

/// Holds all that runs between the start of a `Session` and its end.
class RunningSession {
public:
    explicit RunningSession(const Options& options)
        : reporter_(outputs_of_session(options),
                    {own_command_line(), options.settings.seed, {}, Stream::error, false, true}),
          instruments_(working_instruments(options, replayed_ids_, left_out_), options.settings),
          measurer_(options, instruments_.others(), no_wait) {
        for (const std::string& id : replayed_ids_) {
            measurer_.reserve_id(id);
        }
        if (options.names_instruments) {
            print_warnings(options, joined(joined(left_out_, instruments_.skipped()), measurer_.skipped()));
        }
        reporter_.outdate_old_files();
        instruments_.start();
        // A trace times every command, so the result states that cost, as under `clgauge run`.
        recorder_.emplace(instruments_.wanted() | (options.write.trace.path.empty() ? 0 : wants::commands),
                          options.settings);
        measurer_.start();
        recorder_->start();
    }

    /// Returns false if a file could not be written.
    bool finish(MeasurementsMap& measurements) {
        recorder_->stop();
        measurer_.stop();
        const std::vector<Recording> processes{recorder_->finish()};
        std::vector<TestResult> results{instruments_.replay(processes.front())};
        TestResult& result = results.front();
        add_own_instruments(result);
        instruments_.add_machine(results, processes, processes.front().start, processes.front().end);
        if (std::uncaught_exceptions() > exceptions_) {
            result.status = Status::failed;
            result.errors.emplace_back("an exception ended the session, so these figures are of what ran until then");
        }
        const bool has_trace = measurer_.finish(result.infos);
        reporter_.add(result);
        reporter_.finish(true);
        measurements = std::move(result.measurements);
        return has_trace && !reporter_.failed_to_write();
    }

private:
    void add_own_instruments(TestResult& result) const {
        TestResult own{result.name};
        measurer_.read(own);
        // One statement of the overhead stands for all instruments, so a second must not become a second sample.
        const Measurement* const stated = result.total_of(Subject::overhead);
        result.measurements.merge(transformed(own.measurements, [&](const Measurement& measurement) {
            const bool is_second = stated != nullptr && measurement.details().subject == Subject::overhead;
            return is_second ? std::nullopt : std::optional{measurement};
        }));
        result.time_units.merge(own.time_units);
        result.devices = own.devices;
    }

    Reporter reporter_;
    std::vector<std::string> replayed_ids_;
    std::vector<std::string> left_out_;
    ProgramInstruments instruments_;
    Measurer measurer_; ///< It runs the instruments that cannot be replayed, and the trace.
    std::optional<OwnRecorder> recorder_;
    int exceptions_ = std::uncaught_exceptions();
};

} // namespace detail

using namespace detail;

struct Session::State {
    explicit State(Options given) : options(std::move(given)) {
        if (print_listing(options)) {
            options.rest = {"--help"};
        } else {
            running = std::make_unique<RunningSession>(options);
        }
    }

    Options options;
    int process = getpid();
    std::unique_ptr<RunningSession> running;
    MeasurementsMap measurements;
};

Session::Session() : Session(std::vector<std::string>{}) {}

Session::Session(const std::vector<std::string>& flags) {
    Options options = parse_flags(ProgramKind::session, joined({program_name(own_command_line())}, flags));
    if (!options.rest.empty()) {
        throw Error{unknown_flag(ProgramKind::session, options.rest.front())};
    }
    state_ = std::make_unique<State>(std::move(options));
}

Session::Session(int argc, const char* const* argv)
    : state_(std::make_unique<State>(parse_flags(ProgramKind::session, {argv, argv + argc}))) {}

Session::~Session() {
    try {
        finish();
    } catch (const std::exception& error) {
        print_error(error.what());
    }
}

const std::vector<std::string>& Session::arguments() const {
    return state_->options.rest;
}

const MeasurementsMap& Session::finish() {
    if (getpid() != state_->process) {
        // A forked child cannot destroy the session, since the fork has not copied its threads.
        [[maybe_unused]] const RunningSession* const parents = state_->running.release();
    }
    if (const std::unique_ptr<RunningSession> running = std::move(state_->running);
        running && !running->finish(state_->measurements)) {
        throw Error{"the session could not write all its files"};
    }
    return state_->measurements;
}

} // namespace clgauge
