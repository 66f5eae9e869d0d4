#include "instruments/power/program_power.hpp"

#include "instruments/power/iteration_marks.hpp"
#include "sensors/discovery.hpp"
#include "sensors/sampler.hpp"

namespace clgauge::detail {
namespace {

class ProgramPower : public MachineWatcher {
public:
    explicit ProgramPower(const Settings& settings) : sampler_(require_readable(find_rails(settings))) {}

    std::uint32_t wanted() const override { return wants::commands; } // They tell how busy a device is.

    /// Returns once the rails have been read, so that the program's start is inside their traces.
    void start() override {
        sampler_.start();
        sampler_.wait_for(0);
    }

    void forget_before(std::uint64_t time) override { sampler_.forget_before(time); }

    MeasurementsMap program_keys(const Recording& program, const std::vector<DeviceDescription>& devices) override {
        const Span window{program.start, program.end};
        sampler_.wait_for(window.to);
        const std::optional<double> busy_share = busiest_share(*program.activity, window.to - window.from);
        PowerFindings findings{sampler_.rails(), sampler_.traces(), {}, window, devices, busy_share};
        for (const EnergyTrace& trace : findings.traces) {
            findings.energies.push_back({whole_energy(trace, window)});
        }
        return with_power_id(power_keys(findings));
    }

    /// Each frame counts as one iteration, so its energy is found as that of a case's body is.
    MeasurementsMap process_keys(const Recording& process, const std::vector<Recording>& all,
                                 const std::vector<DeviceDescription>& devices) override {
        if (process.frames.first_of(Subject::frame_latency) == nullptr) {
            return {};
        }
        const auto has_frames = [](const Recording& each) { return !each.frame_marks.times.empty(); };
        if (std::count_if(all.begin(), all.end(), has_frames) > 1) {
            return no_frame_energy("several processes have frames, and a sensor cannot tell them apart");
        }
        const auto& [times, stride] = process.frame_marks;
        IterationMarks marks;
        // The first tenth is left out: it pays for set-up, and for a pipeline that is still filling.
        for (std::size_t i = times.size() / 10 + 1; i < times.size(); ++i) {
            marks.add({times[i - 1], times[i]});
        }
        const Measurement* const rate = process.frames.first_of(Subject::frame_rate);
        if (marks.empty() || marks.span().from == marks.span().to || rate == nullptr || rate->details().partial) {
            return no_frame_energy("too few frames were completed and timed");
        }
        PowerFindings findings{sampler_.rails(), sampler_.traces(), {}, marks.span(), devices};
        for (const EnergyTrace& trace : findings.traces) {
            findings.energies.push_back(marks.energy_of(trace));
        }
        return frame_energy(with_power_id(power_keys(findings)), static_cast<double>(stride));
    }

private:
    static MeasurementsMap with_power_id(const MeasurementsMap& keys) {
        MeasurementsMap whole;
        whole.merge(keys, "Power/");
        return whole;
    }

    Sampler sampler_;
};

} // namespace

std::unique_ptr<MachineWatcher> watch_power(const Settings& settings) {
    return std::make_unique<ProgramPower>(settings);
}

} // namespace clgauge::detail
