#include "cli/program_power.hpp"

#include "power_keys.hpp"
#include "sensors/discovery.hpp"

#include <fmt/core.h>

namespace clgauge::detail {

std::unique_ptr<ProgramPower> ProgramPower::take_from(std::vector<InstrumentChoice>& instruments,
                                                      const Options& options) {
    const auto power = std::find_if(instruments.begin(), instruments.end(),
                                    [](const InstrumentChoice& choice) { return choice.entry.name == "power"; });
    if (power == instruments.end()) {
        return nullptr;
    }
    const bool is_required = power->is_required;
    instruments.erase(power);
    try {
        return std::make_unique<ProgramPower>(require_readable(find_rails(options.settings)));
    } catch (const Unavailable& reason) {
        if (is_required) {
            throw Error{fmt::format("the instrument 'power' cannot work here: {}", reason.what())};
        }
        if (options.write.log_level >= LogLevel::warning) {
            print_warning(fmt::format("'power' is left out: {}", reason.what()));
        }
        return nullptr;
    }
}

void ProgramPower::start() {
    sampler_.start();
    sampler_.wait_for(0);
}

void ProgramPower::add_to(TestResult& result, const ProgramRun& run, const std::vector<Recording>& recordings) {
    const Span window{std::max(run.start, run.from), std::min(run.now, run.until)};
    if (window.from >= window.to) {
        return;
    }
    sampler_.wait_for(window.to);
    PowerFindings findings{sampler_.rails(), sampler_.traces(), {}, window, {}};
    for (const EnergyTrace& trace : findings.traces) {
        findings.energies.push_back({whole_energy(trace, window)});
    }
    std::vector<const Activity*> activities;
    for (const Recording& recording : recordings) {
        if (recording.activity != nullptr) {
            activities.push_back(recording.activity.get());
        }
    }
    const Activity all = sum_of_processes(activities);
    for (const auto& entry : all.busy) {
        findings.devices.push_back(entry.first);
    }
    findings.busy_share = busiest_share(all, window.to - window.from);
    result.measurements.merge(power_keys(findings), "Power/");
    if (recordings.size() == 1 && recordings.front().process != run.process) {
        result.infos.push_back(fmt::format("the energy is for all of '{}'", run.name));
    }
}

} // namespace clgauge::detail
