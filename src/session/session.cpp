#include "framework/listings.hpp"
#include "instruments/frame_timer/frame_log.hpp"
#include "measure/measurer.hpp"
#include "opencl/subscription.hpp"
#include "options/flags.hpp"
#include "options/shared_outputs.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"
#include "session/program_power.hpp"
#include "session/program_result.hpp"

#include <clgauge/session.hpp>

#include <unistd.h>

namespace clgauge {

using namespace detail;

namespace {

/// Those of `clgauge run`, without the ones that need an OpenCL platform where there is none.
std::vector<InstrumentChoice> instruments_for(const Options& options) {
    std::vector<InstrumentChoice> chosen = choose_instruments(options);
    for (InstrumentChoice& choice : chosen) {
        choice.is_required = choice.is_required && options.names_instruments;
    }
    return chosen;
}

} // namespace

namespace detail {

/// All that runs between the start and the end.
class RunningSession {
public:
    explicit RunningSession(const Options& options)
        : reporter_(outputs_of_session(options),
                    {own_command_line(), options.settings.seed, {}, Stream::error, false, true}),
          frames_(options.settings) {
        const WholeProcess whole_process;
        std::vector<InstrumentChoice> instruments = instruments_for(options);
        power_ = ProgramPower::take_from(instruments, options);
        // The frames are kept here, as their energy needs more of them than an instrument tells.
        const std::optional<InstrumentChoice> frames = take_instrument(instruments, "frame_timer");
        measurer_.emplace(options, instruments, no_wait);
        // After the measurer, which takes back all earlier requests for profiling queues.
        if (frames || power_ || (wanted_by(instruments) & wants::commands) != 0) {
            frame_unit_ = frames ? frames->unit : std::nullopt;
            subscription_.emplace(frames_, wants::commands | (frames ? wants::regions : 0), options.settings);
        }
        has_frames_ = frames.has_value();
        if (options.names_instruments && options.write.log_level >= LogLevel::warning) {
            std::for_each(measurer_->skipped().begin(), measurer_->skipped().end(), print_warning);
        }
        reporter_.outdate_old_files();
        if (power_) {
            power_->start();
        }
        if (subscription_) {
            subscription_->begin();
        }
        if (has_frames_) {
            pump_.emplace();
        }
        start_ = steady_ns();
        measurer_->start();
    }

    /// False if a file could not be written.
    bool finish(TestResult& result) {
        pump_.reset();
        const std::uint64_t end = steady_ns();
        measurer_->stop(result);
        result.name = program_name(own_command_line());
        if (std::uncaught_exceptions() > exceptions_) {
            result.status = Status::failed;
            result.errors.emplace_back("an exception ended the session, so these figures are of what ran until then");
        }
        const std::shared_ptr<const Activity> activity =
            subscription_ ? subscription_->end() : std::make_shared<Activity>();
        describe_program(result, *activity);
        if (has_frames_) {
            result.measurements.merge(frames_.keys(), "Frame/");
        }
        if (frame_unit_) {
            result.time_units["Frame"] = *frame_unit_;
        }
        if (power_) {
            power_->add_to(result, {start_, end}, *activity);
            power_->add_frame_energy(result, frames_.marks());
        }
        const bool has_trace = measurer_->finish(result.infos);
        reporter_.add(result);
        reporter_.finish(true);
        return has_trace && !reporter_.failed_to_write();
    }

private:
    Reporter reporter_;
    FrameLog frames_;
    bool has_frames_ = false;
    std::optional<TimeUnit> frame_unit_;
    std::unique_ptr<ProgramPower> power_;
    std::optional<Measurer> measurer_;
    std::optional<Subscription> subscription_;
    std::optional<Pump> pump_;
    std::uint64_t start_ = 0;
    int exceptions_ = std::uncaught_exceptions();
};

} // namespace detail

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
    TestResult result;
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
        [[maybe_unused]] const RunningSession* const parents =
            state_->running.release(); // with threads that a fork has not copied
    }
    if (const std::unique_ptr<RunningSession> running = std::move(state_->running);
        running && !running->finish(state_->result)) {
        throw Error{"the session could not write all its files"};
    }
    return state_->result.measurements;
}

} // namespace clgauge
