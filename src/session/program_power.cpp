#include "session/program_power.hpp"

#include "instruments/power/iteration_marks.hpp"
#include "sensors/discovery.hpp"

namespace clgauge::detail {

std::unique_ptr<ProgramPower> ProgramPower::take_from(std::vector<InstrumentChoice>& instruments,
                                                      const Options& options) {
    const std::optional<InstrumentChoice> power = take_instrument(instruments, "power");
    try {
        return power ? std::make_unique<ProgramPower>(require_readable(find_rails(options.settings))) : nullptr;
    } catch (const Unavailable& reason) {
        if (const std::string remark = leave_out(*power, reason); options.write.log_level >= LogLevel::warning) {
            print_warning(remark);
        }
        return nullptr;
    }
}

void ProgramPower::start() {
    sampler_.start();
    sampler_.wait_for(0);
}

void ProgramPower::add_to(TestResult& result, Span window, const Activity& activity) {
    sampler_.wait_for(window.to);
    PowerFindings findings{
        sampler_.rails(), sampler_.traces(), {}, window, {}, busiest_share(activity, window.to - window.from)};
    for (const EnergyTrace& trace : findings.traces) {
        findings.energies.push_back({whole_energy(trace, window)});
    }
    for (const auto& entry : activity.busy) {
        findings.devices.push_back(entry.first);
    }
    findings.devices = findings.devices.empty() ? result.devices : findings.devices;
    result.measurements.merge(power_keys(findings), "Power/");
}

void ProgramPower::add_frame_energy(TestResult& result, const FrameMarks& frames) {
    const Measurement* const latency = result.total_of(Subject::frame_latency);
    if (latency == nullptr) {
        return;
    }
    const Measurement* const rate = result.total_of(Subject::frame_rate);
    IterationMarks marks;
    // The first tenth is left out: it pays for set-up, and for a pipeline that is still filling.
    for (std::size_t i = frames.times.size() / 10 + 1; i < frames.times.size(); ++i) {
        marks.add({frames.times[i - 1], frames.times[i]});
    }
    if (marks.empty() || marks.span().from == marks.span().to || rate == nullptr || rate->details().partial) {
        result.measurements.unmeasured("Frame/[energy]", "too few frames were completed and timed");
        return;
    }
    PowerFindings findings{sampler_.rails(), sampler_.traces(), {}, marks.span(), result.devices};
    for (const EnergyTrace& trace : findings.traces) {
        findings.energies.emplace_back(marks.energy_of(trace)).iterations *= static_cast<double>(frames.stride);
    }
    const MeasurementsMap keys = power_keys(findings);
    if (const Measurement* const total = keys.find("[total] energy")) {
        result.measurements.add("Frame/[energy]", as_frame_energy(*total, 1));
    } else if (const auto gap = keys.unmeasured().find("[total] energy"); gap != keys.unmeasured().end()) {
        result.measurements.unmeasured("Frame/[energy]", gap->second.reason);
    }
}

} // namespace clgauge::detail
