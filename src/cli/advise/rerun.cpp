#include "cli/advise/rerun.hpp"

#include "options/flags.hpp"
#include "os/secrets.hpp"
#include "session/run/observer.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace clgauge::detail {
namespace {

/// Returns a blocked signal that asks us to end, or 0. One that we were started to ignore is pending all the same.
int pending_request_to_end() {
    sigset_t pending{};
    sigpending(&pending);
    for (const int signal : requests_to_end) {
        struct sigaction action {};
        if (sigismember(&pending, signal) == 1 && sigaction(signal, nullptr, &action) == 0 &&
            action.sa_handler != SIG_IGN) {
            return signal;
        }
    }
    return 0;
}

std::string end_of_file(const Descriptor& file) {
    const off_t size = std::max<off_t>(lseek(file.number(), 0, SEEK_END), 0);
    std::string text(static_cast<std::size_t>(std::min<off_t>(size, 1 << 16)), ' ');
    [[maybe_unused]] const ssize_t got =
        pread(file.number(), text.data(), text.size(), size - static_cast<off_t>(text.size()));
    return text;
}

} // namespace

RerunResult rerun(const Options& options, Experiment experiment, const RerunSettings& settings,
                  const RepeatedInput& input, const SignalRelay& signals) {
    MeetingPoint meeting_point;
    ledger::RecordingSettings& recording = meeting_point.roster().settings;
    const bool inspects = experiment == Experiment::inspection;
    recording.wants = wants::progress | (inspects ? wants::commands | wants::timeline | wants::origins : 0);
    recording.profile = false;
    recording.experiment = experiment;
    recording.has_one_queue = settings.has_one_queue;
    recording.progress_stride = settings.progress_stride;
    recording.inspection_limit = static_cast<std::uint64_t>(settings.inspection_limit.count());

    const TemporaryFolder folder;
    const Descriptor errors{open((folder.path() + "/errors").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    const Descriptor nowhere{open("/dev/null", O_WRONLY | O_CLOEXEC)};
    if (!errors || !nowhere) {
        throw Error{"cannot make a file in '" + folder.path() + "': " + last_os_error()};
    }
    ChildProcess::Launch launch{options.rest.front(), options.rest, without_our_files(meeting_point.environment())};
    launch.environment[results_variable] = folder.path(); // A Session in the program must not list these runs too.
    launch.output = errors.number();
    launch.own_group = true;
    launch.before_exec = [&] {
        meeting_point.roster().program = getpid();
        dup2(nowhere.number(), STDOUT_FILENO);
        input.attach_to_later_run();
        signals.restore();
    };
    RerunResult result;
    const std::uint64_t start = steady_ns();
    const std::uint64_t deadline = steady_ns_after(settings.timeout);
    ChildProcess program{launch};
    Observer observer{meeting_point, program.id(), start, options.settings, nullptr};
    for (Nanoseconds rest{}; !(observer.program_end() && program.ending()); rest = observer.update()) {
        if ((result.interruption = pending_request_to_end()) != 0 || steady_ns() >= deadline) {
            program.send(SIGTERM);
            wait_until_readable({ProcessWatch{program.id()}.descriptor()}, steady_ns_after(std::chrono::seconds{1}));
            program.send(SIGKILL);
            return result;
        }
        wait_until_readable(
            {observer.descriptor()},
            steady_ns_after(std::min<Nanoseconds>(rest, std::chrono::milliseconds{observer.program_end() ? 1 : 50})));
    }
    observer.catch_up();
    result.outcome = {program.ending(), masked_text(end_of_file(errors), secrets_in(options.rest))};
    result.processes = observer.recordings(steady_ns());
    result.wall_ns = steady_ns() - start;
    return result;
}

} // namespace clgauge::detail
