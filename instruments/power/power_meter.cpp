// Implements `PowerMeter`, which repeats a body until the rails' sensors can tell its energy.
#include "instruments/power/iteration_marks.hpp"
#include "opencl/live.hpp"
#include "record/activity.hpp"
#include "sensors/discovery.hpp"
#include "sensors/sampler.hpp"
#include "sensors/total.hpp"

#include <clgauge/instruments/power_meter.hpp>

#include <cmath>

namespace clgauge {
namespace {

using namespace detail;
using namespace std::chrono_literals;

FoundRails own_rails(const std::vector<std::shared_ptr<Rail>>& rails) {
    FoundRails found;
    std::transform(rails.begin(), rails.end(), std::back_inserter(found), user_rail);
    make_names_unique(found);
    return found;
}

/// The slowest rail of the total sets how long it takes to see enough updates. Others count if they cost little time.
Nanoseconds slowest_period(const Sampler& sampler) {
    const FoundRails& rails = sampler.rails();
    const std::vector<EnergyTrace> traces = sampler.traces();
    std::vector<Candidate> candidates;
    candidates.reserve(rails.size());
    for (std::size_t i = 0; i < rails.size(); ++i) {
        candidates.push_back(candidate_of(rails[i], traces[i], rails[i].is_slow || traces[i].last_value()));
    }
    const std::vector<bool> counts = choose_total(candidates, Health::works).counts;
    Nanoseconds slowest{};
    for (std::size_t i = 0; i < rails.size(); ++i) {
        const Nanoseconds period = traces[i].period_or_guess();
        slowest = std::max(slowest, counts[i] || period <= 100ms ? period : 0ms);
    }
    return slowest;
}

} // namespace

struct PowerMeter::State {
    State(FoundRails rails, const Settings& settings)
        : sampler(require_readable(std::move(rails))), asked_time(settings.power_time) {
        start_adding_profiling();
    }

    void begin_pass() {
        devices = used_devices();
        sampler.start(rails_of_interest(sampler.rails(), devices));
        pass_time = asked_time.value_or(std::max<Nanoseconds>(900ms, 6 * slowest_period(sampler)));
        if (has_used_opencl() && !hook_problem()) {
            // Few launches are timed, since an event makes each slower and the device less busy.
            Settings sparse;
            sparse.sample = 32;
            commands = live_source(wants::commands, sparse);
            commands->begin();
        }
    }

    void end_commands() {
        if (commands == nullptr) {
            return;
        }
        timed = std::exchange(commands, nullptr)->end();
        timed_calls = marks.count();
    }

    std::optional<double> busy_share() const {
        if (timed == nullptr || marks.empty()) {
            return std::nullopt;
        }
        return busiest_share(*timed, (marks.span().to - marks.span().from) / marks.count() * timed_calls);
    }

    /// The H100's counter reads a burst up to 4% high or low, by where in its period the burst falls. A body that keeps
    /// step with the counter is therefore moved by half a period, halfway through, and the two errors cancel.
    void break_step() {
        const Span pass = marks.span();
        const Nanoseconds body{(pass.to - pass.from) / marks.count()};
        if (marks.has_pause() || Nanoseconds{pass.to - pass.from} < pass_time * 4 / 9 || 4 * body > pass_time) {
            return;
        }
        for (const FoundRail& rail : sampler.rails()) {
            const double periods = rail.is_slow ? std::chrono::duration<double>{body} / *rail.description.period : 0;
            if (periods > 0.5 && std::fabs(periods - std::round(periods)) < 0.06) {
                std::this_thread::sleep_for(*rail.description.period / 2);
                marks.add_pause({pass.to, steady_ns()});
                return;
            }
        }
    }

    /// Measures the idle power. This comes right after the pass, while the context is alive and the device still warm.
    void rest() {
        const std::uint64_t from = steady_ns_after(50ms);
        const Nanoseconds length = std::max<Nanoseconds>(400ms, slowest_period(sampler) * 15 / 2);
        std::this_thread::sleep_for(length);
        idle = {from, steady_ns()};
    }

    Sampler sampler;
    std::optional<Nanoseconds> asked_time;
    Nanoseconds pass_time{};
    IterationMarks marks;
    Span iteration;
    std::vector<DeviceDescription> devices;
    std::unique_ptr<ActivitySource> commands;
    std::shared_ptr<const Activity> timed;
    std::uint64_t timed_calls = 0;
    std::optional<Span> idle;
    bool has_repeated = false;
};

PowerMeter::PowerMeter(const Settings& settings) : state_(std::make_unique<State>(find_rails(settings), settings)) {}

PowerMeter::PowerMeter(const std::vector<std::shared_ptr<Rail>>& rails, const Settings& settings)
    : state_(std::make_unique<State>(own_rails(rails), settings)) {}

PowerMeter::~PowerMeter() = default;

void PowerMeter::test_start() {
    state_->end_commands();
    state_->sampler.stop();
    state_->marks = {};
    state_->timed.reset();
    state_->idle.reset();
    state_->has_repeated = false;
}

void PowerMeter::start() {
    if (!state_->sampler.is_running()) {
        state_->marks = {};
        state_->begin_pass();
    }
    state_->iteration.from = steady_ns();
}

void PowerMeter::stop() {
    state_->iteration.to = steady_ns();
}

bool PowerMeter::merge_iteration(MeasurementsMap& /*earlier*/) {
    state_->marks.add(state_->iteration);
    return true;
}

bool PowerMeter::wants_more() {
    const Span pass = state_->marks.span();
    // Where the body is repeated for us, only its first calls are timed, and the energy is that of the later ones.
    if (state_->commands != nullptr) {
        if (Nanoseconds{pass.to - pass.from} >= 10ms) {
            state_->end_commands();
            state_->marks = {};
        }
        return true;
    }
    state_->has_repeated = Nanoseconds{pass.to - pass.from} >= state_->pass_time;
    if (!state_->has_repeated) {
        state_->break_step();
    }
    return !state_->has_repeated;
}

void PowerMeter::test_stop() {
    state_->end_commands();
    if (state_->has_repeated) {
        state_->rest();
    } else if (!state_->marks.empty()) {
        state_->sampler.wait_for(state_->marks.span().to);
    }
    state_->sampler.stop();
}

MeasurementsMap PowerMeter::test_measurements() const {
    State& state = *state_;
    if (state.marks.empty()) {
        return {};
    }
    state.sampler.wait_for(state.marks.span().to);
    PowerFindings findings{state.sampler.rails(),
                           state.sampler.traces(),
                           {},
                           state.marks.span(),
                           state.devices.empty() ? used_devices() : state.devices,
                           state.busy_share()};
    bool has_set_up = false;
    for (const EnergyTrace& trace : findings.traces) {
        RailEnergy& rail = findings.energies.emplace_back(state.marks.energy_of(trace));
        has_set_up = has_set_up || rail.measured_share < 1;
        if (state.idle) {
            rail.idle = steady_energy(trace, settled_window(trace, *state.idle).value_or(*state.idle));
        }
    }
    MeasurementsMap map = power_keys(findings);
    if (has_set_up) {
        map.note("a sensor cannot tell the body from what ran between its calls, so energy is the mean power times the "
                 "body's time");
    }
    return map;
}

} // namespace clgauge
