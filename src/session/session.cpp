// Implements `Session`, which measures a whole program from inside.
#include "framework/listings.hpp"
#include "opencl/recorder.hpp"
#include "opencl/subscription.hpp"
#include "opencl/windows.hpp"
#include "options/flags.hpp"
#include "options/shared_outputs.hpp"
#include "os/program_name.hpp"
#include "os/spin_lock.hpp"
#include "os/this_process.hpp"
#include "session/program_end.hpp"
#include "session/running_session.hpp"
#include "session/succession.hpp"

#include <clgauge/session.hpp>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

namespace clgauge {
namespace detail {
namespace {

/// Call once the trace exists. A forked child may be in another folder when it begins its own.
Options options_for_child(Options options) {
    std::error_code ignored;
    const std::filesystem::path trace = std::filesystem::canonical(options.write.trace.path, ignored);
    // A pipe has had the parent's trace, and cannot take another.
    options.write.trace.path = std::filesystem::is_regular_file(trace, ignored) ? trace.string() : "";
    options.settings.device.clear(); // It has been chosen.
    return options;
}

/// ThreadSanitizer kills a forked child that starts a thread, unless it is told not to.
bool child_may_start_threads() {
    return !has_thread_sanitizer() ||
           environment_variable("TSAN_OPTIONS").value_or("").find("die_after_fork=0") != std::string::npos;
}

} // namespace

/// Takes a session to its files, however the program ends and in whichever of its forks it goes on.
class SessionLife : public EndListener, public std::enable_shared_from_this<SessionLife> {
public:
    explicit SessionLife(const Options& options)
        : reporter_(outputs_of_session(options),
                    {own_command_line(), options.settings.seed, {}, Stream::error, false, true}),
          has_files_(!options.write.files().empty() || !options.write.results_dir.empty()) {}

    void start(const Options& options) {
        const DriverLeftAlone driver;
        running_ = std::make_unique<RunningSession>(options, nullptr);
        if (options.names_instruments) {
            print_warnings(options, running_->left_out());
        }
        reporter_.outdate_old_files();
        childs_options_ = options_for_child(options);
        running_->start(options);
        listen_for_end(shared_from_this());
        follow_forks();
    }

    /// Returns false if a file could not be written.
    bool finish(MeasurementsMap& measurements) {
        stop_following_forks();
        if (process_ != getpid()) {
            drop_parents_threads();
            return true;
        }
        bool is_written = true;
        stop_listening_for_end(*this, [&] {
            const std::unique_ptr<RunningSession> running = std::move(running_);
            if (running) {
                is_written = is_reported_ || report(*running, {});
                measurements = std::move(measurements_);
            }
        });
        return is_written;
    }

    void program_ends(const ExitStatus& ending) noexcept override {
        try {
            stop_following_forks();
            if (Windows* const windows = Windows::if_created()) {
                windows->close_all();
            }
            report(*running_, ending);
        } catch (const std::exception& error) {
            print_error(error.what());
        }
    }

private:
    bool report(RunningSession& running, const ExitStatus& ending) {
        is_reported_ = true;
        claimer_.reset();
        TestResult result = running.stop();
        bool is_complete = ending.signal == 0;
        if (!ending.is_clean()) {
            result.status = ending.signal != 0 ? Status::crashed : Status::failed;
            result.errors.push_back(fmt::format("'{}' {}", result.name, ending.describe()));
        } else if (std::uncaught_exceptions() > exceptions_) {
            result.status = Status::failed;
            result.errors.emplace_back("an exception ended the session, so these figures are of what ran until then");
        }
        holds_files_ = succession_.claim_at_end();
        if (is_resumed_) {
            result.infos.emplace_back("the program forked and left its work to this process. These figures begin at "
                                      "its first OpenCL call or region.");
        } else if (!running.has_work() && succession_.has_descendant()) {
            is_complete = false;
            result.infos.emplace_back("the program forked, and ended before its child. If that child uses OpenCL or "
                                      "regions, its result replaces this one.");
        }
        if (holds_files_) {
            succession_.note_ending(running.has_work());
        }
        const bool has_trace = running.finish_trace(result, is_complete);
        // Where a program has closed stderr, its number may now be that of any file. Ours have the result anyway.
        std::optional<SilencedStderr> silence;
        if (has_files_ && !(identity_of_file(STDERR_FILENO) == first_stderr_) && isatty(STDERR_FILENO) == 0) {
            silence.emplace();
        }
        if (holds_files_) {
            reporter_.add(result);
            reporter_.finish(is_complete);
        }
        measurements_ = std::move(result.measurements);
        return has_trace && !reporter_.failed_to_write();
    }

    /// A forked child cannot destroy these, since the fork has not copied their threads.
    void drop_parents_threads() { parents_.emplace_back(running_.release(), claimer_.release()); }

    /// Begins anew in a forked child. It records at once, since a daemon's parent may wait until the daemon is ready.
    void resume() {
        drop_parents_threads();
        if (!succession_.may_succeed() || !child_may_start_threads()) {
            return;
        }
        is_resumed_ = true;
        holds_files_ = false;
        own_settings.from = steady_ns(); // This leaves out the regions that began before the fork.
        take_files_if_free();
        const DriverLeftAlone driver;
        auto running = std::make_unique<RunningSession>(childs_options_, [this] { return !holds_files_; });
        running->start(childs_options_);
        running_ = std::move(running);
        if (!holds_files_) {
            claimer_ = std::make_unique<JournalPump>([this] { take_files_if_free(); });
        }
        process_ = getpid();
        listen_for_end(shared_from_this());
    }

    void take_files_if_free() {
        if (!holds_files_ && succession_.claim()) {
            reporter_.outdate_old_files();
            holds_files_ = true;
        }
    }

    /// These are the sessions that a forked child resumes. The lock is held over a fork.
    struct Followed {
        SpinLock lock;
        std::vector<std::shared_ptr<SessionLife>> sessions;
    };

    static Followed& followed() {
        static auto* const kept = new Followed; // It is never freed, as a static Session may outlive it.
        return *kept;
    }

    void follow_forks() {
        [[maybe_unused]] static const int registered = pthread_atfork(
            before_fork, [] { followed().lock.unlock(); }, after_fork_in_child);
        Recorder::at_start_in_child = resume_all;
        const std::lock_guard guard{followed().lock};
        followed().sessions.push_back(shared_from_this());
    }

    void stop_following_forks() {
        const std::lock_guard guard{followed().lock};
        auto& sessions = followed().sessions;
        sessions.erase(std::remove(sessions.begin(), sessions.end(), shared_from_this()), sessions.end());
    }

    static void before_fork() {
        followed().lock.lock();
        Recorder* const recorder = Recorder::if_created();
        for (const auto& session : followed().sessions) {
            session->succession_.before_fork(recorder != nullptr && recorder->queues.has_lanes());
        }
    }

    /// It starts nothing, since most children go on to `exec`.
    static void after_fork_in_child() {
        for (const auto& session : followed().sessions) {
            session->succession_.after_fork_in_child();
            region_listeners |= region_flag::dormant_listener;
        }
        followed().lock.unlock();
    }

    static void resume_all() {
        const int error_before = errno;
        std::unique_lock guard{followed().lock};
        const std::vector<std::shared_ptr<SessionLife>> sessions = followed().sessions;
        guard.unlock();
        for (const auto& session : sessions) {
            try {
                session->resume();
            } catch (const std::exception& error) {
                print_error(std::string{"the session cannot go on in the forked process: "} + error.what());
            }
        }
        region_listeners &= ~region_flag::dormant_listener;
        errno = error_before;
    }

    Reporter reporter_;
    bool has_files_;
    std::optional<FileIdentity> first_stderr_ = identity_of_file(STDERR_FILENO);
    Options childs_options_;
    Succession succession_;
    std::atomic<int> process_{getpid()}; ///< This process has the threads of `running_` and `claimer_`.
    std::atomic<bool> holds_files_{true};
    std::unique_ptr<RunningSession> running_;
    std::unique_ptr<JournalPump> claimer_; ///< It looks ten times a second whether the files have become free.
    /// A forked child can neither use nor destroy its parents' objects. They are kept so that no leak checker reports
    /// them.
    std::vector<std::pair<RunningSession*, JournalPump*>> parents_;
    bool is_resumed_ = false;
    bool is_reported_ = false;
    int exceptions_ = std::uncaught_exceptions();
    MeasurementsMap measurements_;
};

} // namespace detail

using namespace detail;

struct Session::State {
    explicit State(Options given) : options(with_absolute_sensor_paths(std::move(given))) {
        if (print_listing(options)) {
            options.rest = {"--help"};
        } else {
            life = std::make_shared<SessionLife>(options);
            life->start(options);
        }
    }

    Options options;
    std::shared_ptr<SessionLife> life;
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
    if (state_->life && !state_->life->finish(state_->measurements)) {
        throw Error{"the session could not write all its files"};
    }
    return state_->measurements;
}

} // namespace clgauge
