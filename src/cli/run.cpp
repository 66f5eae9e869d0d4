#include "cli/run.hpp"

#include "cli/program_power.hpp"
#include "cli/program_results.hpp"
#include "framework/flags.hpp"
#include "os/program_name.hpp"
#include "os/signals.hpp"
#include "os/this_process.hpp"

namespace clgauge::detail {
namespace {

constexpr std::uint64_t tick_ns = 100'000'000;  // how often queues are asked to collect
constexpr std::uint64_t grace_ns = 300'000'000; // for commands that are running when the window ends

std::uint64_t after(std::uint64_t time, std::optional<Nanoseconds> delay) {
    return delay ? time + static_cast<std::uint64_t>(delay->count()) : never;
}

/// SIGCHLD, and each that another process may send and that would end us.
std::vector<int> caught_signals() {
    std::vector<int> signals{SIGCHLD, SIGINT,  SIGTERM,   SIGHUP,  SIGQUIT, SIGABRT, SIGUSR1, SIGUSR2,
                             SIGPIPE, SIGALRM, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR,  SIGWINCH};
    for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) {
        signals.push_back(signal);
    }
    return signals;
}

std::vector<InstrumentChoice> instruments_for(const Options& options) {
    std::vector<InstrumentChoice> chosen = choose_instruments(options.instruments);
    const auto needs_linking = [](const InstrumentChoice& choice) {
        return choice.entry.name == "pmu" && !choice.is_required;
    };
    chosen.erase(std::remove_if(chosen.begin(), chosen.end(), needs_linking), chosen.end());
    return chosen;
}

class Run {
public:
    explicit Run(const Options& options)
        : options_(options), instruments_(instruments_for(options)),
          power_(ProgramPower::take_from(instruments_, options)),
          wanted_(wanted_by(instruments_) | (power_ ? wants::commands : 0)),
          reporter_(options.write, {own_command_line(), options.settings.seed, {}, Stream::error, false, true}) {}

    Ending to_the_end() {
        start();
        std::uint64_t next_report = after(run_.from, options_.report_every);
        while (!program_->ending()) {
            const std::uint64_t now = steady_ns();
            const std::uint64_t last_report = run_.until != never && !is_reported_ ? run_.until + grace_ns : never;
            if (now >= last_report) {
                report(true);
            } else if (now >= next_report && now < run_.until) {
                report(false);
                next_report = after(std::max(next_report, steady_ns() - tick_ns), options_.report_every);
            }
            give_orders(now);
            if (power_) {
                power_->forget_before(std::min(now, run_.from));
            }
            std::uint64_t deadline = now + tick_ns;
            for (const std::uint64_t moment : {run_.from, run_.until, next_report, last_report}) {
                deadline = moment > now ? std::min(deadline, moment) : deadline;
            }
            wait_until_readable(joined(observer_.descriptors(), {signals_.descriptor()}), deadline);
            observer_.update();
            pass_signals_on();
        }
        if (!is_reported_) {
            report(program_->ending()->signal == 0);
        }
        return *program_->ending();
    }

private:
    void start() {
        if (power_) {
            power_->start();
        }
        run_.name = program_name(options_.rest);
        run_.start = steady_ns();
        run_.from = after(run_.start, options_.skip);
        run_.until = after(run_.from, options_.duration);
        ledger::Orders& orders = observer_.orders();
        orders.sample = options_.settings.sample;
        orders.seed = options_.settings.seed;
        orders.profile = (wanted_ & wants::commands) != 0;
        orders.from = run_.from;
        orders.until = run_.until;
        give_orders(run_.start);
        program_.emplace(
            ChildProcess::Launch{options_.rest.front(), options_.rest, without_our_files(observer_.environment())});
        reporter_.outdate_old_files();
        run_.process = program_->id();
        observer_.started(run_.process, run_.start);
    }

    void give_orders(std::uint64_t now) {
        // Calls are timed before the window too, since one may reach into it. After it they keep the queues collecting.
        const std::uint32_t wanted = is_reported_       ? 0
                                     : now < run_.from  ? wanted_ & wants::calls
                                     : now < run_.until ? wanted_
                                                        : wants::calls;
        observer_.orders().wants = wanted | static_cast<std::uint32_t>(now / tick_ns) * wants::tick;
    }

    void pass_signals_on() {
        while (const std::optional<SignalCatcher::Caught> caught = signals_.take()) {
            // A hang-up goes to the session's leader alone, and that may be us.
            if (caught->signal != SIGCHLD && (!caught->from_terminal || caught->signal == SIGHUP)) {
                program_->send(caught->signal);
            }
        }
    }

    void report(bool is_complete) {
        run_.ending = program_->ending();
        observer_.update();
        std::vector<Recording> recordings = observer_.recordings();
        run_.now = steady_ns();
        for (const Recording& recording : recordings) {
            run_.now =
                recording.process == run_.process && recording.has_ended && run_.ending ? recording.end : run_.now;
        }
        reporter_.clear();
        std::vector<TestResult> results = program_results(run_, recordings, instruments_);
        if (power_) {
            power_->add_to(results.front(), run_, recordings);
        }
        for (const TestResult& result : results) {
            reporter_.add(result);
        }
        reporter_.finish(is_complete);
        is_reported_ = is_complete;
    }

    const Options& options_;
    std::vector<InstrumentChoice> instruments_;
    std::unique_ptr<ProgramPower> power_;
    std::uint32_t wanted_;
    Reporter reporter_;
    SignalCatcher signals_{caught_signals()};
    Observer observer_;
    ProgramRun run_;
    std::optional<ChildProcess> program_;
    bool is_reported_ = false;
};

} // namespace

int run_program(const Options& options) {
    if (options.rest.empty()) {
        throw Error{"there is no program to run. Write: clgauge run [flags] -- program arguments"};
    }
    const Ending ending = Run{options}.to_the_end();
    if (ending.signal != 0) {
        die_by(ending.signal);
    }
    return ending.code;
}

} // namespace clgauge::detail
