#include "cli/run.hpp"

#include "cli/devices.hpp"
#include "device/calibration_store.hpp"
#include "instruments/opencl_calls/program_list.hpp"
#include "options/flags.hpp"
#include "options/shared_outputs.hpp"
#include "os/program_name.hpp"
#include "os/signals.hpp"
#include "os/this_process.hpp"
#include "report/console.hpp"
#include "report/sources_folder.hpp"
#include "sensors/power_listener.hpp"
#include "session/run/orphans.hpp"
#include "session/run/process_results.hpp"
#include "session/run/signal_relay.hpp"

#include <unistd.h>

namespace clgauge::detail {
namespace {

constexpr std::uint64_t tick_ns = 100'000'000;  // The program's queues are asked to collect this often.
constexpr std::uint64_t grace_ns = 300'000'000; // Commands that outlast the --duration have this long to finish.
constexpr std::chrono::seconds time_to_obey{1}; // After --timeout, SIGKILL comes this long after SIGTERM.

constexpr std::uint32_t whole_timeline = wants::commands | wants::regions | wants::timeline;

std::uint64_t after(std::uint64_t time, std::optional<Nanoseconds> delay) {
    return delay ? time + static_cast<std::uint64_t>(delay->count()) : never;
}

/// Throws `Error` for an instrument that was named, and cannot work from outside.
ProgramInstruments instruments_from_outside(const Options& options) {
    ProgramInstruments instruments{choose_instruments(options), options.settings};
    for (const InstrumentChoice& choice : instruments.others()) {
        if (choice.is_required) {
            throw Error{"the instrument '" + choice.entry.name +
                        "' works only in a program that links clgauge, in a case or a Session. For the processor's "
                        "counters, use 'perf stat'."};
        }
    }
    print_warnings(options, instruments.skipped());
    return instruments;
}

class Run {
public:
    Run(const Options& options, RunExtension* extension)
        : options_(options), extension_(extension), instruments_(instruments_from_outside(options)),
          wanted_(instruments_.wanted() | (extension != nullptr ? wants::progress | wants::origins : 0) |
                  (options.write.trace.path.empty() && options.settings.frame_kernel.empty() ? 0 : whole_timeline)),
          reporter_(options.write, {own_command_line(), options.settings.seed, {}, Stream::error, false, true}),
          trace_(options.write.trace.path.empty() ? nullptr
                                                  : std::make_unique<TraceFile>(options.write.trace, steady_ns())) {}

    ExitStatus measure() {
        start();
        std::uint64_t next_report = after(run_.from, options_.report_every);
        std::uint64_t next_flush = 0;
        for (Nanoseconds rest{}; !has_ended();) {
            const std::uint64_t now = steady_ns();
            const std::uint64_t last_report = run_.until != never && !is_reported_ ? run_.until + grace_ns : never;
            if (now >= last_report) {
                report(true);
            } else if (now >= next_report && now < run_.until) {
                report(false);
                next_report = after(std::max(next_report, steady_ns() - tick_ns), options_.report_every);
            }
            if (now >= next_signal_) {
                end_program(now);
            }
            update_settings(now);
            instruments_.forget_before(std::min(now, run_.from));
            if (trace_ && now >= next_flush) {
                trace_->flush();
                next_flush = now + tick_ns;
            }
            std::uint64_t deadline = std::min(now + tick_ns, after(now, rest));
            for (const std::uint64_t moment : {run_.from, run_.until, next_report, last_report, next_signal_}) {
                deadline = moment > now ? std::min(deadline, moment) : deadline;
            }
            wait_until_readable({observer_->descriptor()}, deadline);
            rest = observer_->update();
        }
        if (run_.overstayed) {
            orphans_.send_to_all(SIGKILL);
        }
        if (!is_reported_) {
            report(program_->ending()->signal == 0 && !run_.overstayed);
        }
        if (run_.overstayed) {
            return {exit_code::failed};
        }
        if (interruption_ != 0) {
            return {0, interruption_};
        }
        // A script must not take the run for a success while its results are lost.
        return program_->ending()->is_clean() && has_lost_file_ ? ExitStatus{exit_code::bad_usage}
                                                                : *program_->ending();
    }

private:
    bool has_ended() { return observer_->program_end() && program_->ending(); }

    void end_program(std::uint64_t now) {
        signals_->stop(); // Its witness process is a descendant too, and must not get the signal.
        orphans_.send_to_all(run_.overstayed ? SIGKILL : SIGTERM);
        run_.overstayed = options_.timeout;
        next_signal_ = after(now, time_to_obey);
    }

    void start() {
        if (!options_.write.sources_dir.empty()) {
            sources_.emplace(options_.write.sources_dir);
        }
        instruments_.start();
        run_.name = program_name(options_.rest);
        meeting_point_.expect(options_.rest.front());
        const ChildProcess::Launch launch = program_launch();
        signals_.emplace([this] { meeting_point_.dismiss(); });
        run_.start = steady_ns();
        run_.from = after(run_.start, options_.skip);
        run_.until = after(run_.from, options_.duration);
        next_signal_ = after(run_.start, options_.timeout);
        ledger::RecordingSettings& settings = meeting_point_.roster().settings;
        settings.sample = options_.settings.sample;
        settings.seed = options_.settings.seed;
        settings.profile = (wanted_ & wants::commands) != 0 || lttng::wants_commands();
        options_.settings.frame_kernel.copy(settings.frame_kernel.data(), settings.frame_kernel.size() - 1);
        settings.keeps_sources = sources_.has_value();
        settings.from = run_.from;
        settings.until = run_.until;
        if (extension_ != nullptr) {
            extension_->prepare(settings);
        }
        update_settings(run_.start);
        program_.emplace(launch);
        run_.process = program_->id();
        observer_.emplace(meeting_point_, run_.process, run_.start, options_.settings, trace_.get(),
                          (instruments_.shown() & wants::timeline) != 0);
        signals_->start(run_.process);
        reporter_.outdate_old_files();
        write_sources({}); // An earlier run's files must not pass for this one's, even if we are killed.
    }

    bool write_sources(const ProgramList& programs) const {
        try {
            if (sources_) {
                sources_->write(programs);
            }
            return true;
        } catch (const Error& error) {
            print_error(error.what());
            return false;
        }
    }

    ChildProcess::Launch program_launch() {
        ChildProcess::Launch launch{options_.rest.front(), options_.rest,
                                    without_our_files(meeting_point_.environment())};
        launch.environment.merge(variables_for_outputs(options_.write));
        launch.is_independent = true;
        launch.before_exec = [this] {
            meeting_point_.roster().program = getpid();
            signals_->restore();
            if (extension_ != nullptr) {
                extension_->before_exec();
            }
        };
        return launch;
    }

    void update_settings(std::uint64_t now) {
        // Calls are timed before the window too, since one may reach into it. After it, they keep queues collecting.
        const std::uint32_t wanted = is_reported_       ? 0
                                     : now < run_.from  ? wanted_ & wants::calls
                                     : now < run_.until ? wanted_ | (lttng::wants_commands() ? whole_timeline : 0)
                                                        : wants::calls;
        meeting_point_.roster().settings.wants = wanted | static_cast<std::uint32_t>(now / tick_ns) * wants::tick;
    }

    void report(bool is_complete) {
        observer_->catch_up();
        if (has_ended()) {
            signals_->stop(); // This ends its witness process, which must not count as a survivor.
            run_.ending = program_->ending();
            run_.end_uncertainty = observer_->program_end()->doubt;
            run_.survivors = orphans_.survivors();
            observer_->catch_up();
        }
        run_.now = run_.ending ? observer_->program_end()->time : steady_ns();
        const bool is_last = is_complete || run_.ending;
        if (is_last) {
            observer_->finish_trace();
        }
        std::vector<Recording> recordings = observer_->recordings(run_.ending ? steady_ns() : run_.now);
        const bool has_sources = write_sources(*number_programs(recordings));
        run_.unfollowed = meeting_point_.unfollowed();
        set_calibrator(
            [is_over = run_.ending && run_.survivors.empty()](const DeviceDescription& device, const char* part) {
                return is_over ? calibrate_in_child(device, part) : throw Unavailable{"the program was still running"};
            });
        reporter_.clear();
        if (extension_ != nullptr) {
            extension_->before_results(run_, recordings);
        }
        std::vector<TestResult> results = program_results(run_, recordings, instruments_);
        if (trace_ && is_last) {
            results.front().infos = joined(results.front().infos, trace_->remarks());
            has_lost_file_ = !trace_->finish(is_complete);
        }
        if (extension_ != nullptr) {
            interruption_ = extension_->add_to(results, recordings, run_, *signals_);
        }
        for (const TestResult& result : results) {
            reporter_.add(result);
        }
        reporter_.finish(is_complete && interruption_ == 0);
        has_lost_file_ = has_lost_file_ || (is_last && (reporter_.failed_to_write() || !has_sources));
        is_reported_ = is_complete;
    }

    const Options& options_;
    RunExtension* extension_;
    ProgramInstruments instruments_;
    std::uint32_t wanted_;
    Reporter reporter_;
    std::unique_ptr<TraceFile> trace_;
    PowerListener power_listener_{[this](const std::string& rail, std::uint64_t time, double watts) {
        lttng::power(rail, time, watts);
        if (trace_) {
            trace_->add_power(0, rail, time, watts);
        }
    }};
    std::optional<SourcesFolder> sources_;
    MeetingPoint meeting_point_;
    Orphans orphans_;
    std::optional<SignalRelay> signals_;
    ProgramRun run_;
    std::optional<ChildProcess> program_;
    std::optional<Observer> observer_;
    std::uint64_t next_signal_ = never; ///< The program has run past --timeout from then on.
    int interruption_ = 0;              ///< The user has ended the extension's work with this signal.
    bool is_reported_ = false;
    bool has_lost_file_ = false;
};

} // namespace

int run_program(const Options& options) {
    return run_extended(options, nullptr);
}

int run_extended(const Options& options, RunExtension* extension) {
    if (options.rest.empty()) {
        throw Error{std::string{"there is no program to run. Write: clgauge "} +
                    (extension != nullptr ? "advise" : "run") + " [flags] -- program arguments"};
    }
    const ExitStatus ending = Run{options, extension}.measure();
    if (ending.signal != 0) {
        exit_by_signal(ending.signal);
    }
    return ending.code;
}

} // namespace clgauge::detail
