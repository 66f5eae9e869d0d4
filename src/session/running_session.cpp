#include "session/running_session.hpp"

#include "instruments/opencl_calls/program_list.hpp"
#include "opencl/subscription.hpp"
#include "os/program_name.hpp"
#include "os/this_process.hpp"
#include "sensors/discovery.hpp"

#include <clgauge/instruments/cpu_clock.hpp>

#include <filesystem>
#include <fmt/format.h>

namespace clgauge::detail {
namespace {

/// Returns the chosen instruments, without the default ones that cannot work in this process.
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
            JournalReader::Sinks sinks{&regions_, &frames_};
            if ((wanted & wants::timeline) != 0) {
                sinks.push_back(&idle_.emplace());
            }
            subscription_.emplace(std::move(sinks), wanted | wants::stacks, settings);
        }
        if ((wanted & (wants::regions | wants::timeline)) != 0) {
            pump_.emplace();
        }
    }

    void start() {
        if (subscription_) {
            subscription_->begin();
        }
        cpu_start_ = CpuClock::now();
        recording_.start = steady_ns();
        if (idle_) {
            const auto guard = hold_sinks();
            idle_->set_window({recording_.start});
        }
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
        if (idle_) {
            recording_.idle = idle_->times_until(recording_.end);
        }
        return std::move(recording_);
    }

private:
    std::uint32_t wanted_;
    RegionLog regions_;
    FrameLog frames_;
    std::optional<IdleLog> idle_;
    std::optional<Subscription> subscription_;
    std::optional<JournalPump> pump_;
    CpuClock::time_point cpu_start_;
    Recording recording_;
};

Options with_absolute_sensor_paths(Options options) {
    std::error_code ignored;
    for (std::string& rail : options.settings.rail_files) {
        if (const auto [name, unit, path] = split_rail_file(rail); !path.empty()) {
            rail = fmt::format("{}:{}:{}", name, unit, std::filesystem::absolute(path, ignored).string());
        }
    }
    options.settings.sysfs = std::filesystem::absolute(options.settings.sysfs, ignored);
    return options;
}

RunningSession::RunningSession(const Options& options, std::function<bool()> holds_back_trace)
    : instruments_(working_instruments(options, replayed_ids_, left_out_), options.settings),
      measurer_(options, instruments_.others(), no_wait, std::move(holds_back_trace)) {
    for (const std::string& id : replayed_ids_) {
        measurer_.reserve_id(id);
    }
}

RunningSession::~RunningSession() = default;

void RunningSession::start(const Options& options) {
    instruments_.start();
    // A trace times every command, so the result states that cost, as under `clgauge run`.
    recorder_ = std::make_unique<OwnRecorder>(
        instruments_.wanted() | (options.write.trace.path.empty() ? 0 : wants::commands), options.settings);
    measurer_.start();
    recorder_->start();
}

TestResult RunningSession::stop() {
    recorder_->stop();
    measurer_.stop();
    std::vector<Recording> processes{recorder_->finish()};
    number_programs(processes);
    has_work_ = has_used_opencl() || !processes.front().regions.empty();
    std::vector<TestResult> results{instruments_.replay(processes.front())};
    results.front().program = {processes.front().name, processes.front().end - processes.front().start};
    add_own_instruments(results.front());
    instruments_.add_machine(results, processes, processes.front().start, processes.front().end);
    return std::move(results.front());
}

void RunningSession::add_own_instruments(TestResult& result) const {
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

} // namespace clgauge::detail
